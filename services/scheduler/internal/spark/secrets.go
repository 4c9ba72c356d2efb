package spark

import (
	"encoding/json"
	"regexp"
	"strings"

	"tarn/internal/redact"
	"tarn/services/scheduler/internal/task"
)

// jsonString is a string in JSON text.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// secrets are the values that one task has had.
type secrets struct {
	values  redact.Set
	longest int
}

func (s *secrets) add(value string) {
	s.values.Add(value)
	s.longest = max(s.longest, len(value))
}

// redactInto gives a function that passes each piece of a task's log on, without its secrets.
func (s *secrets) redactInto(log *task.Log) func(printed) {
	stream := redact.Stream{Values: &s.values}
	return func(piece printed) {
		for _, value := range piece.Secrets {
			s.add(value)
		}
		log.Print(stream.Next(piece.Text))
	}
}

func (s *secrets) redact(result outcome) outcome {
	for _, value := range result.Secrets {
		s.add(value)
	}
	for _, text := range []*string{&result.Logs, &result.Result, &result.Error, &result.Trace} {
		*text = s.values.Text(*text)
	}
	if result.LogsTruncated {
		// The cut may have left the end of a secret, which cannot be recognized.
		result.Logs = strings.ToValidUTF8(result.Logs[min(s.longest, len(result.Logs)):], "")
	}
	for name, value := range result.Values {
		result.Values[name] = jsonString.ReplaceAllFunc(value, s.redactJSONString)
	}
	return result
}

func (s *secrets) redactJSONString(quoted []byte) []byte {
	var text string
	if err := json.Unmarshal(quoted, &text); err != nil || !s.values.Finds(text) {
		return quoted
	}
	masked, _ := json.Marshal(s.values.Text(text)) // Every string can be marshalled.
	return masked
}
