package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/trainer"
)

func (r *Results) selectionText() string {
	s := r.plan.sweep
	fewest, most := maxJobs, 0
	for _, row := range r.plan.rows {
		fewest, most = min(fewest, len(row.choices[0])), max(most, len(row.choices[0]))
	}
	if most == 1 {
		return "Selection: none, as each method has one setting and keeps its last step."
	}
	count := fmt.Sprint(most)
	if fewest < most {
		count = fmt.Sprintf("%d to %d", fewest, most)
	}
	rule := map[string]string{Validation: "training-domain validation", LeaveOneOut: "leave-one-domain-out validation", Oracle: "oracle, by the labels of the very examples tested"}[s.Selection]
	if s.Selection == Oracle && s.HoldOut != 0 {
		rule = "oracle, by the labels of the held-out part of the test domain"
	}
	return fmt.Sprintf("Selection: %s, among %s settings a method.", rule, count)
}

func (r *Results) caption(selection string, bold, published bool) string {
	s := r.plan.sweep
	var title string
	if len(s.Tasks) == 1 {
		title = cmp.Or(s.Tasks[0].Label, r.plan.columns[0].source.task.Name())
	}
	over := fmt.Sprintf(", as mean ± standard deviation over %d seeds.", s.Seeds)
	if s.Seeds == 1 {
		over = ", on 1 seed."
	}
	sentences := []string{r.plan.summary.Title + over, selection}
	if title = cmp.Or(s.Title, title); title != "" {
		sentences = slices.Insert(sentences, 0, strings.TrimSuffix(title, ".")+".")
	}
	sentences = append(sentences, r.disclosures()...)
	if bold {
		sentences = append(sentences, eval.BoldRule)
	}
	if published {
		sentences = append(sentences, "A column headed published quotes other people's figures for the column before it.")
	}
	if r.Finished < r.Jobs {
		sentences = append(sentences, fmt.Sprintf("Incomplete, with %s. A cell that lacks seeds says how many it has, and is never bold.", r))
		sentences = append(sentences, r.failureText()...)
	}
	return strings.TrimSpace(strings.Join(append(sentences, s.Note), " "))
}

// disclosures say which methods saw more than labelled training examples.
func (r *Results) disclosures() (sentences []string) {
	held := r.plan.sweep.HoldOut
	adapted := "Adapted, without labels, on the very inputs tested"
	if held != 0 {
		adapted = "Adapted on that part, without labels"
		sentences = append(sentences, fmt.Sprintf("%.3g%% of each test split is held out and not tested.", 100*held))
	}
	for _, need := range []string{trainer.TargetInputs, trainer.Environments, trainer.Groups, trainer.ValidationLabels} {
		var users []string
		for _, row := range r.plan.rows {
			if slices.ContainsFunc(slices.Concat(row.choices...), func(o option) bool { return slices.Contains(o.report.setup.needs, need) }) {
				users = append(users, row.name)
			}
		}
		what := "Used " + need
		if need == trainer.TargetInputs {
			what = adapted
		}
		if len(users) > 0 {
			sentences = append(sentences, what+": "+strings.Join(users, "; ")+".")
		}
	}
	return sentences
}

// failureText gives the first few causes of failure, each with one of its jobs.
func (r *Results) failureText() (sentences []string) {
	const most = 3
	var causes []string
	for _, f := range r.Failures {
		if slices.Contains(causes, f.Cause) {
			continue
		}
		if causes = append(causes, f.Cause); len(causes) > most {
			return append(sentences, "Other jobs failed for other causes.")
		}
		sentences = append(sentences, fmt.Sprintf("%s failed: %s.", f.Job, f.Cause))
	}
	return sentences
}
