package quartz

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
	_ "time/tzdata" // Zones must not depend on the host.
)

var fixedZone = regexp.MustCompile(`^GMT([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?$`)

// shortZones are Java's three-letter ids that the zone database lacks.
var shortZones = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
	"ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
	"CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
	"EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis",
	"IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia", "NET": "Asia/Yerevan",
	"NST": "Pacific/Auckland", "PLT": "Asia/Karachi", "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico",
	"PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}

// Zone finds a time zone by its id in Java: Europe/Oslo, PST or GMT+05:30.
func Zone(id string) (*time.Location, error) {
	if parts := fixedZone.FindStringSubmatch(id); parts != nil {
		hours, _ := strconv.Atoi(parts[1] + parts[2])
		minutes, _ := strconv.Atoi(parts[1] + "0" + parts[3])
		return time.FixedZone(id, hours*3600+minutes*60), nil
	}
	if long, found := shortZones[id]; found {
		id = long
	}
	zone, err := time.LoadLocation(id)
	if err != nil || id == "" || id == "Local" {
		return nil, fmt.Errorf("no time zone has the id %q", id)
	}
	return zone, nil
}
