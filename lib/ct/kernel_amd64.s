#include "textflag.h"

// A row of 16 lanes is 64 bytes: two registers.

#define START(class, left, right) \
	VBROADCASTSS (4*class)(R8), left; \
	VMOVAPS      left, right

#define ADDCLASS(class, weight, left, right) \
	VBROADCASTSS (4*class)(DX), weight; \
	VFMADD231PS  Y10, weight, left; \
	VFMADD231PS  Y11, weight, right

#define STORE(class, left, right) \
	VMOVUPS left, (64*class)(DI); \
	VMOVUPS right, (64*class+32)(DI)

// func projectAVX2(terms *[groupSize]lanes, hidden []lanes, negated []float32, weights []group, offset *group)
TEXT ·projectAVX2(SB), NOSPLIT, $0-88
	MOVQ terms+0(FP), DI
	MOVQ hidden_base+8(FP), SI
	MOVQ hidden_len+16(FP), CX
	MOVQ negated_base+32(FP), BX
	MOVQ weights_base+56(FP), DX
	MOVQ offset+80(FP), R8
	START(0, Y0, Y1)
	START(1, Y2, Y3)
	START(2, Y4, Y5)
	START(3, Y6, Y7)
	START(4, Y8, Y9)

unit:
	VBROADCASTSS (BX), Y12
	VMAXPS       (SI), Y12, Y10
	VMAXPS       32(SI), Y12, Y11
	ADDCLASS(0, Y13, Y0, Y1)
	ADDCLASS(1, Y14, Y2, Y3)
	ADDCLASS(2, Y13, Y4, Y5)
	ADDCLASS(3, Y14, Y6, Y7)
	ADDCLASS(4, Y13, Y8, Y9)
	ADDQ         $64, SI
	ADDQ         $4, BX
	ADDQ         $20, DX
	DECQ         CX
	JNZ          unit
	STORE(0, Y0, Y1)
	STORE(1, Y2, Y3)
	STORE(2, Y4, Y5)
	STORE(3, Y6, Y7)
	STORE(4, Y8, Y9)
	VZEROUPPER
	RET

// func softmaxAVX2(terms []lanes)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-24
	MOVQ terms_base+0(FP), DI
	MOVQ terms_len+8(FP), CX
	SHLQ $6, CX
	MOVQ $2, BX

	// exp(x) = 2ⁿ·2ᶠ, with n the integer nearest to x·log₂e. Y7 to Y13 are the Taylor series of 2ᶠ.
	VBROADCASTSS series<>+0(SB), Y5
	VBROADCASTSS series<>+4(SB), Y6
	VBROADCASTSS series<>+8(SB), Y7
	VBROADCASTSS series<>+12(SB), Y8
	VBROADCASTSS series<>+16(SB), Y9
	VBROADCASTSS series<>+20(SB), Y10
	VBROADCASTSS series<>+24(SB), Y11
	VBROADCASTSS series<>+28(SB), Y12
	VBROADCASTSS series<>+32(SB), Y13

half:
	VMOVUPS (DI), Y0
	XORQ    AX, AX

peak:
	VMAXPS (DI)(AX*1), Y0, Y0
	ADDQ   $64, AX
	CMPQ   AX, CX
	JLT    peak
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

exponential:
	VMOVUPS     (DI)(AX*1), Y2
	VSUBPS      Y0, Y2, Y2
	VMAXPS      Y2, Y5, Y2     // In this order, a NaN stays one.
	VMULPS      Y6, Y2, Y2
	VCVTPS2DQ   Y2, Y3
	VCVTDQ2PS   Y3, Y4
	VSUBPS      Y4, Y2, Y2
	VMOVAPS     Y7, Y4
	VFMADD213PS Y8, Y2, Y4
	VFMADD213PS Y9, Y2, Y4
	VFMADD213PS Y10, Y2, Y4
	VFMADD213PS Y11, Y2, Y4
	VFMADD213PS Y12, Y2, Y4
	VFMADD213PS Y13, Y2, Y4
	VPSLLD      $23, Y3, Y3
	VPADDD      Y3, Y4, Y4
	VMOVUPS     Y4, (DI)(AX*1)
	VADDPS      Y4, Y1, Y1
	ADDQ        $64, AX
	CMPQ        AX, CX
	JLT         exponential
	VDIVPS      Y1, Y13, Y1
	XORQ        AX, AX

normalise:
	VMULPS  (DI)(AX*1), Y1, Y2
	VMOVUPS Y2, (DI)(AX*1)
	ADDQ    $64, AX
	CMPQ    AX, CX
	JLT     normalise
	ADDQ    $32, DI
	DECQ    BX
	JNZ     half
	VZEROUPPER
	RET

// leastLogit, log₂e, and (ln 2)ᵏ/k! for k from 6 down to 0.
DATA series<>+0(SB)/4, $(-40.0)
DATA series<>+4(SB)/4, $(1.44269504089)
DATA series<>+8(SB)/4, $(0.000154035304)
DATA series<>+12(SB)/4, $(0.00133335581)
DATA series<>+16(SB)/4, $(0.00961812911)
DATA series<>+20(SB)/4, $(0.0555041087)
DATA series<>+24(SB)/4, $(0.240226507)
DATA series<>+28(SB)/4, $(0.693147181)
DATA series<>+32(SB)/4, $(1.0)
GLOBL series<>(SB), RODATA|NOPTR, $36

#define ACCUMULATE(offset, mask) \
	VMULPS      offset(SI)(AX*1), mask, Y2; \
	VADDPS      offset(DI)(AX*1), Y2, Y3; \
	VMOVUPS     Y3, offset(DI)(AX*1); \
	VADDPS      offset(DX)(AX*1), Y2, Y3; \
	VMOVUPS     Y3, offset(DX)(AX*1); \
	VFMADD213PS offset(R8)(AX*1), Y2, Y2; \
	VMOVUPS     Y2, offset(R8)(AX*1)

// func accumulateAVX2(terms []lanes, mask *lanes, row, columns, squares []lanes)
TEXT ·accumulateAVX2(SB), NOSPLIT, $0-104
	MOVQ    terms_base+0(FP), SI
	MOVQ    terms_len+8(FP), CX
	MOVQ    mask+24(FP), BX
	MOVQ    row_base+32(FP), DI
	MOVQ    columns_base+56(FP), DX
	MOVQ    squares_base+80(FP), R8
	VMOVUPS (BX), Y0
	VMOVUPS 32(BX), Y1
	XORQ    AX, AX

class:
	ACCUMULATE(0, Y0)
	ACCUMULATE(32, Y1)
	ADDQ $64, AX
	DECQ CX
	JNZ  class
	VZEROUPPER
	RET
