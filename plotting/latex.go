package plotting

import (
	"fmt"
	"strings"
	"unicode"
)

// latex is a table environment. It needs \usepackage{booktabs}, and for the rarer accents \usepackage[T1]{fontenc}.
func (c Cells) latex() string {
	var out strings.Builder
	out.WriteString("% Needs \\usepackage{booktabs}.\n\\begin{table}\n\\centering\\small\n")
	if c.Caption != "" {
		fmt.Fprintf(&out, "\\caption{%s}\n", escapeLaTeX(c.Caption))
	}
	fmt.Fprintf(&out, "\\begin{tabular}{l%s}\n\\toprule\n", strings.Repeat("c", c.columns()-1))
	for i, row := range c.styled(escapeLaTeX, `\textbf{%s}`) {
		// The braces keep a leading [ or * from being read as part of the command before.
		fmt.Fprintf(&out, "{}%s \\\\\n", strings.Join(row, " & "))
		if i == 0 {
			out.WriteString("\\midrule\n")
		}
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n\\end{table}\n")
	return out.String()
}

var latexOf = func() map[rune]string {
	table := map[rune]string{
		'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`,
		'|': `\textbar{}`, '"': `\texttt{"}`, '`': `\textasciigrave{}`, '-': `-{}`, '\'': `'{}`, '–': `\textendash{}`, '—': `\textemdash{}`,
		'…': `\dots{}`, '‘': "`{}", '’': "'{}", '“': "``", '”': "''", 'ο': "o",
		'′': `$'$`, '−': `$-$`, '²': `$^2$`, '³': `$^3$`, '⁴': `$^4$`, '¹': `$^1$`, '⁻': `$^-$`,
	}
	for _, special := range "&%$#_{}" {
		table[special] = `\` + string(special)
	}
	const symbols = "±pm ×times ·cdot →rightarrow ←leftarrow ∞infty ≤leq ≥geq ≈approx †dagger √surd " +
		"αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon " +
		"φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
	for entry := range strings.FieldsSeq(symbols) {
		letters := []rune(entry)
		table[letters[0]] = `$\` + string(letters[1:]) + `$`
	}
	return table
}()

// escapeLaTeX makes text print as itself under pdflatex. A character that pdflatex cannot set is given by its number.
func escapeLaTeX(text string) string {
	const unsettable = "ĦħĸĿŀŉŦŧſ"
	var out strings.Builder
	for _, r := range oneLine(text) {
		switch {
		case latexOf[r] != "":
			out.WriteString(latexOf[r])
		case r >= ' ' && r <= '~', r >= 'À' && r <= 'ž' && unicode.IsLetter(r) && !strings.ContainsRune(unsettable, r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "[%U]", r)
		}
	}
	return out.String()
}
