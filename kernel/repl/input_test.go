package repl

import "testing"

func TestInputIsCompleteOnlyWhenClosed(t *testing.T) {
	for input, want := range map[string]bool{
		"x := 1\n": true, "x++ // {\n": true, "\"{\"\n": true, "f(1))\n": true, "\n": true, "\"open\n": true,
		"x := 1 +\n": false, "for {\n": false, "f(1,\n": false, "s := `a\n": false, "/* a\n": false, "scm.New().\n": false,
	} {
		if isComplete(input) != want {
			t.Errorf("%q should be complete: %v", input, want)
		}
	}
}

func TestDeclarationsAreToldFromStatements(t *testing.T) {
	for input, want := range map[string]bool{
		"func f() {}": true, "// Doc.\nfunc (p *P[T]) M() {}": true, "func g[T any]() {}": true, "type T int": true, `import "os"`: true,
		"func() {}()": false, "func(x int) int { return x }(1)": false, "var x = 1": false, "typed := 1": false, "": false,
		"func() (int, error) { return 0, nil }()": false, "func() func() { return nil }()": false,
	} {
		if isDeclaration(input) != want {
			t.Errorf("%q should be a declaration: %v", input, want)
		}
	}
}

func TestHistoryKeepsAnInputOnOneLine(t *testing.T) {
	const want = `for i := range 2 { x += i; f("a\nb", i);}`
	if got := oneLine("for i := range 2 { // Twice.\n\tx += i\n\tf(`a\nb`,\n\t\ti)\n}\n"); got != want {
		t.Errorf("got %s", got)
	}
}
