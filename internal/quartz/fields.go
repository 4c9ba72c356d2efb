package quartz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// field is one position of an expression.
type field struct {
	name     string
	min, max int
	// words are other names for the values from min upwards.
	words []string
}

var (
	second     = field{name: "second", max: 59}
	minute     = field{name: "minute", max: 59}
	hour       = field{name: "hour", max: 23}
	dayOfMonth = field{name: "day of the month", min: 1, max: 31}
	month      = field{name: "month", min: 1, max: 12, words: strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")}
	dayOfWeek  = field{name: "day of the week", min: 1, max: 7, words: strings.Fields("SUN MON TUE WED THU FRI SAT")}
	year       = field{name: "year", min: 1970, max: 2199}
)

// parse gives the values of a list such as "1,5-7,20/10", in order.
func (f field) parse(text string) ([]int, error) {
	var values []int
	for term := range strings.SplitSeq(text, ",") {
		more, err := f.parseTerm(term)
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

func (f field) parseTerm(term string) ([]int, error) {
	span, stepText, stepped := strings.Cut(term, "/")
	first, last, err := f.parseSpan(span, stepped)
	if err != nil {
		return nil, err
	}
	step := 1
	if stepped {
		if step, err = (field{name: "step of the " + f.name, max: f.max}).value(stepText); err != nil {
			return nil, err
		}
	}
	switch {
	case stepped && strings.ContainsAny(span, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
		return nil, fmt.Errorf("a step cannot follow a name, as it does in %q", term)
	case step == 0 && (span == "*" || span == ""):
		step = 1
	case step == 0:
		return []int{first}, nil
	}
	count := f.max - f.min + 1
	if last < first { // A span such as FRI-MON runs past the end.
		last += count
	}
	var values []int
	for value := first; value <= last; value += step {
		values = append(values, f.min+(value-f.min)%count)
	}
	return values, nil
}

func (f field) parseSpan(span string, stepped bool) (first, last int, err error) {
	if span == "*" || span == "" && stepped {
		return f.min, f.max, nil
	}
	firstText, lastText, ranged := strings.Cut(span, "-")
	if first, err = f.value(firstText); err != nil {
		return 0, 0, err
	}
	switch {
	case ranged:
		last, err = f.value(lastText)
	case stepped:
		last = f.max
	default:
		last = first
	}
	if err == nil && last < first && f.name == year.name {
		err = fmt.Errorf("the years %s run backwards", span)
	}
	return first, last, err
}

func (f field) value(text string) (int, error) {
	if index := slices.Index(f.words, text); index >= 0 {
		return f.min + index, nil
	}
	number, err := strconv.ParseUint(text, 10, 16)
	if err != nil || int(number) < f.min || int(number) > f.max {
		return 0, fmt.Errorf("the %s must be from %d to %d, not %q", f.name, f.min, f.max, text)
	}
	return int(number), nil
}
