package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"tarn/internal/querytags"
	"tarn/internal/sql/kernels"
	"tarn/internal/sql/sqlerr"
	"tarn/internal/sql/syntax"
	"tarn/internal/sql/types"
)

// longestTimeout is Databricks' limit on a statement, in seconds.
const longestTimeout = 172800

// settings are a session's configuration parameters. The zero value has the defaults.
type settings struct {
	// assigned has the values that SET gave, by the parameter's name.
	assigned map[string]string

	// zone is nil for UTC.
	zone     *time.Location
	zoneName string
	lenient  bool
	timeout  time.Duration
	tags     querytags.Tags
}

// setting is a configuration parameter.
type setting struct {
	// name is Databricks SQL's, and sparkName another spelling of it.
	name, sparkName string
	initial         string
	meaning         string
	// apply checks a value, and changes nothing if it fails. The key is as the user wrote it.
	apply func(s *settings, key, value string) error
}

var knownSettings = []setting{
	{"ansi_mode", "spark.sql.ansi.enabled", "true", "Whether bad input to a cast or a function is an error, and not NULL.", setANSIMode},
	{"enable_photon", "", "true", "Whether Photon runs queries. It changes no result.", checkFlag},
	{"legacy_time_parser_policy", "spark.sql.legacy.timeParserPolicy", "CORRECTED", "Which rules read and write dates and timestamps.", setTimeParser},
	{"max_file_partition_bytes", "spark.sql.files.maxPartitionBytes", "128m", "The most bytes of files for one task. It changes no result.", checkBytes},
	{"read_only_external_metastore", "", "false", "Whether an external metastore is read-only.", checkExternalMetastore},
	{"statement_timeout", "", strconv.Itoa(longestTimeout), "The seconds for which a statement may run.", setTimeout},
	{"timezone", syntax.TimeZoneKey, "UTC", "The zone in which timestamps are read and shown.", setZone},
	{"use_cached_result", "", "true", "Whether a result may be reused. Tarn reuses none.", checkFlag},
}

func (s *Session) findSetting(key string) (setting, error) {
	for _, known := range knownSettings {
		if strings.EqualFold(key, known.name) || key == known.sparkName {
			return known, nil
		}
	}
	if key == overwriteMode.name && s.clusterTags != nil {
		return overwriteMode, nil
	}
	if key == retentionCheck.name {
		return retentionCheck, nil
	}
	if strings.EqualFold(key, querytags.Key) {
		return queryTagsSetting, nil
	}
	return setting{}, sqlerr.New(sqlerr.ConfigNotAvailable, "Configuration %s is not available.", key)
}

func (s *settings) value(of setting) string {
	if value, ok := s.assigned[of.name]; ok {
		return value
	}
	return of.initial
}

// Configure gives a configuration parameter a value.
func (s *Session) Configure(key, value string) error {
	if s.inSnowflake() {
		return s.setParameter(key, value)
	}
	if strings.HasPrefix(key, clusterTagPrefix) {
		return s.setClusterTag(key, value)
	}
	known, err := s.findSetting(key)
	if err != nil {
		return err
	}
	if err := known.apply(&s.settings, key, value); err != nil {
		return err
	}
	if s.settings.assigned == nil {
		s.settings.assigned = map[string]string{}
	}
	s.settings.assigned[known.name] = value
	return nil
}

func (r *run) setConfig(statement *syntax.SetConfig) error {
	current := &r.session.settings
	if statement.Key == "" {
		return r.listSettings(statement.Verbose)
	}
	if tag, ok := r.session.clusterTags[statement.Key]; ok && statement.Value == nil {
		return r.answer(columnsOfType(types.String, "key", "value"), []any{statement.Key, tag})
	}
	known, err := r.session.findSetting(statement.Key)
	if err != nil {
		return err
	}
	if value := statement.Value; value != nil {
		if err := r.session.Configure(statement.Key, *value); err != nil {
			return err
		}
	}
	return r.answer(columnsOfType(types.String, "key", "value"), []any{statement.Key, current.value(known)})
}

func (r *run) listSettings(verbose bool) error {
	names := []string{"key", "value"}
	if verbose {
		names = append(names, "meaning", "Since version")
	}
	rows := make([][]any, len(knownSettings))
	for i, known := range knownSettings {
		rows[i] = []any{known.name, r.session.settings.value(known), known.meaning, ""}[:len(names)]
	}
	return r.answer(columnsOfType(types.String, names...), rows...)
}

func (r *run) resetConfig(statement *syntax.ResetConfig) error {
	current := &r.session.settings
	if statement.Key == "" {
		*current = settings{}
		return nil
	}
	known, err := r.session.findSetting(statement.Key)
	if err != nil {
		return err
	}
	delete(current.assigned, known.name)
	return known.apply(current, statement.Key, known.initial)
}

func invalidSetting(subcondition, key, value, wanted string) error {
	return sqlerr.New(sqlerr.InvalidConfValue.Sub(subcondition), `The value '%s' in the config "%s" is invalid. It should be %s.`, value, key, wanted)
}

func checkFlag(_ *settings, key, value string) error {
	if !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false") {
		return invalidSetting("TYPE_MISMATCH", key, value, "true or false")
	}
	return nil
}

func setANSIMode(s *settings, key, value string) error {
	if err := checkFlag(s, key, value); err != nil {
		return err
	}
	s.lenient = strings.EqualFold(value, "false")
	return nil
}

func checkExternalMetastore(s *settings, key, value string) error {
	if strings.EqualFold(value, "true") {
		return sqlerr.Missing(sqlerr.Pos{}, "%s = %s", key, value)
	}
	return checkFlag(s, key, value)
}

func setTimeParser(_ *settings, key, value string) error {
	switch strings.ToUpper(value) {
	case "CORRECTED":
		return nil
	case "LEGACY", "EXCEPTION":
		return sqlerr.Missing(sqlerr.Pos{}, "%s = %s", key, value)
	}
	return invalidSetting("OUT_OF_RANGE_OF_OPTIONS", key, value, "one of CORRECTED, EXCEPTION, LEGACY")
}

func checkBytes(_ *settings, key, value string) error {
	unit := strings.TrimLeft(value, "0123456789")
	if unit == value || !slices.Contains([]string{"", "k", "m", "g", "t", "p"}, strings.TrimSuffix(strings.ToLower(unit), "b")) {
		return invalidSetting("TYPE_MISMATCH", key, value, "a size such as 128m")
	}
	return nil
}

func setTimeout(s *settings, key, value string) error {
	seconds, err := strconv.Atoi(value)
	if err != nil || seconds < 0 || seconds > longestTimeout {
		return invalidSetting("TYPE_MISMATCH", key, value, "a number of seconds from 0 to "+strconv.Itoa(longestTimeout))
	}
	s.timeout = time.Duration(seconds) * time.Second
	return nil
}

func setZone(s *settings, key, value string) error {
	if strings.EqualFold(value, "LOCAL") && key != syntax.TimeZoneKey {
		value = "UTC"
	}
	zone, ok := kernels.ParseZone(value)
	if !ok {
		return invalidSetting("TIME_ZONE", key, value, "a region such as Europe/Paris, or an offset such as +01:00")
	}
	if slices.Contains([]string{"UTC", "Etc/UTC", "GMT", "Z"}, zone.String()) {
		zone = nil
	}
	s.zone, s.zoneName = zone, value
	return nil
}

// executeInTime runs one statement within STATEMENT_TIMEOUT.
func (s *Session) executeInTime(ctx context.Context, request Request, sink Sink) (Outcome, error) {
	timeout := s.settings.timeout
	if timeout == 0 {
		return s.execute(ctx, request, sink)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outcome, err := s.execute(limited, request, sink)
	if err != nil && ctx.Err() == nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = sqlerr.New(sqlerr.StatementTimeout, "The statement has timed out after %d seconds. SET STATEMENT_TIMEOUT to allow more.", timeout/time.Second)
	}
	return outcome, err
}
