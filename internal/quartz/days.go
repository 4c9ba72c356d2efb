package quartz

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// dayRule reports whether an expression fires on a day.
type dayRule func(day time.Time) bool

var (
	daysBeforeLast = field{name: "number after L-", max: 30}
	weekOfMonth    = field{name: "number after #", min: 1, max: 5}
)

func parseDays(ofMonth, ofWeek string) (dayRule, error) {
	switch {
	case (ofMonth == "?") == (ofWeek == "?"):
		return nil, errors.New("exactly one of the day of the month and the day of the week must be '?'")
	case ofWeek == "?":
		return parseDayOfMonth(ofMonth)
	default:
		return parseDayOfWeek(ofWeek)
	}
}

// parseDayOfMonth reads a list of days, or one of L, L-3, 15W, LW and L-3W.
func parseDayOfMonth(text string) (dayRule, error) {
	if !strings.ContainsAny(text, "LW") {
		days, err := dayOfMonth.parse(text)
		return func(day time.Time) bool { return slices.Contains(days, day.Day()) }, err
	}
	text, onWeekday := strings.CutSuffix(text, "W")
	offset, fromEnd := strings.CutPrefix(text, "L-")
	var number int
	var err error
	switch {
	case text == "L":
		fromEnd = true
	case fromEnd:
		number, err = daysBeforeLast.value(offset)
	default:
		number, err = dayOfMonth.value(text)
	}
	return func(day time.Time) bool {
		wanted := number
		if fromEnd {
			wanted = daysInMonth(day) - number
		}
		if onWeekday && wanted >= 1 && wanted <= daysInMonth(day) {
			wanted = nearestWeekday(day.AddDate(0, 0, wanted-day.Day()))
		}
		return day.Day() == wanted
	}, err
}

// parseDayOfWeek reads a list of days, or one of L (Saturday), 6L and 6#3.
func parseDayOfWeek(text string) (dayRule, error) {
	if text == "L" {
		text = "SAT"
	}
	if name, last := strings.CutSuffix(text, "L"); last {
		wanted, err := dayOfWeek.value(name)
		return func(day time.Time) bool { return weekday(day) == wanted && day.Day()+7 > daysInMonth(day) }, err
	}
	if name, weekText, counted := strings.Cut(text, "#"); counted {
		wanted, dayErr := dayOfWeek.value(name)
		week, weekErr := weekOfMonth.value(weekText)
		return func(day time.Time) bool { return weekday(day) == wanted && (day.Day()+6)/7 == week }, errors.Join(dayErr, weekErr)
	}
	days, err := dayOfWeek.parse(text)
	return func(day time.Time) bool { return slices.Contains(days, weekday(day)) }, err
}

// nearestWeekday gives the closest day from Monday to Friday within the same month.
func nearestWeekday(day time.Time) int {
	switch number := day.Day(); {
	case day.Weekday() == time.Saturday && number == 1:
		return number + 2
	case day.Weekday() == time.Saturday:
		return number - 1
	case day.Weekday() == time.Sunday && number == daysInMonth(day):
		return number - 2
	case day.Weekday() == time.Sunday:
		return number + 1
	default:
		return number
	}
}

func weekday(day time.Time) int { return int(day.Weekday()) + 1 }

func daysInMonth(day time.Time) int {
	return time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
}
