package keep

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"time"
	"unsafe"

	"github.com/gomlx/gomlx/core/tensors"
)

// A decoder has the new address of each region.
type decoder []unsafe.Pointer

func (s snapshot) restore(variables Variables) {
	for _, variable := range variables {
		know(reflect.TypeOf(variable))
	}
	d := make(decoder, len(s.Regions))
	for i, r := range s.Regions { // Every region gets its place before any refers to it.
		switch t := known[r.Type]; {
		case r.Variable != "":
			d[i] = reflect.ValueOf(variables[r.Variable]).UnsafePointer()
		case r.IsObject && t == tensorType:
			tensor, err := tensors.GobDeserialize(gob.NewDecoder(bytes.NewReader(r.Content.Bytes)))
			check(err)
			d[i] = unsafe.Pointer(tensor)
		case r.IsObject:
			d[i] = reflect.MakeMap(t).UnsafePointer()
		default:
			d[i] = reflect.MakeSlice(reflect.SliceOf(t), r.Count, r.Count).UnsafePointer()
		}
	}
	for i, r := range s.Regions {
		switch t := known[r.Type]; {
		case !r.IsObject:
			d.fill(d[i], t, r.Content)
		case t != tensorType:
			entries := reflect.NewAt(t, unsafe.Pointer(&d[i])).Elem()
			for entry := 0; entry < len(r.Content.Parts); entry += 2 {
				entries.SetMapIndex(d.decodeNew(t.Key(), r.Content.Parts[entry]), d.decodeNew(t.Elem(), r.Content.Parts[entry+1]))
			}
		}
	}
}

// fill writes an array's elements.
func (d decoder) fill(at unsafe.Pointer, element reflect.Type, content value) {
	copy(unsafe.Slice((*byte)(at), len(content.Bytes)), content.Bytes)
	for i, part := range content.Parts {
		d.decode(unsafe.Add(at, uintptr(i)*element.Size()), element, part)
	}
}

func (d decoder) decodeNew(t reflect.Type, in value) reflect.Value {
	pointer := reflect.New(t)
	d.decode(pointer.UnsafePointer(), t, in)
	return pointer.Elem()
}

// decode undoes encoder.encode, into memory that is zero.
func (d decoder) decode(at unsafe.Pointer, t reflect.Type, in value) {
	switch v, kind := reflect.NewAt(t, at).Elem(), t.Kind(); {
	case isPlain(t):
		d.fill(at, t, in)
	case t == timeType && in.Bytes != nil:
		check((*time.Time)(at).UnmarshalBinary(in.Bytes))
	case in.Origin != reference{}:
		*(*unsafe.Pointer)(at) = *(*unsafe.Pointer)(addressOfCopy(in.Origin.resolve()))
	case kind == reflect.String:
		v.SetString(string(in.Bytes))
	case kind == reflect.Array:
		d.fill(at, t.Elem(), in)
	case kind == reflect.Struct:
		for i, part := range in.Parts {
			d.decode(unsafe.Add(at, t.Field(i).Offset), t.Field(i).Type, part)
		}
	case in.Type != "" && in.Parts[0].Origin != reference{} && IsHandle(in.Type):
		v.Set(in.Parts[0].Origin.resolve())
	case in.Type != "":
		v.Set(d.decodeNew(known[in.Type], in.Parts[0]))
	case in.IsEmpty && kind == reflect.Slice:
		v.Set(reflect.MakeSlice(t, in.Len, in.Cap))
	case in.IsEmpty:
		v.Set(reflect.New(t.Elem()).Convert(t))
	case in.Region > 0 && kind == reflect.Slice:
		v.Set(reflect.SliceAt(t.Elem(), unsafe.Add(d[in.Region-1], in.Offset), in.Cap).Slice(0, in.Len))
	case in.Region > 0:
		*(*unsafe.Pointer)(at) = unsafe.Add(d[in.Region-1], in.Offset)
	}
}
