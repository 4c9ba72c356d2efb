package s3policy

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func document(statements string) string {
	return strings.NewReplacer("'", `"`, "@", arnPrefix).Replace(`{'Version':'2012-10-17','Statement':` + statements + `}`)
}

// ask reads "ACTION BUCKET/KEY?PREFIX".
func ask(text string) Request {
	action, target, _ := strings.Cut(text, " ")
	path, prefix, lists := strings.Cut(target, "?")
	request := Request{Action: action}
	request.Bucket, request.Key, _ = strings.Cut(path, "/")
	if lists {
		request.Listing = map[string]string{"prefix": prefix}
	}
	return request
}

func TestJudge(t *testing.T) {
	const everything = `{'Effect':'Allow','Action':'s3:*','Resource':'*'},`
	for _, c := range []struct {
		statements, limit string
		allowed, refused  []string
	}{
		{
			statements: `{'Effect':'Allow','Action':['S3:get*'],'Resource':'@raw/in/*'}`,
			allowed:    []string{"s3:GetObject raw/in/a/b", "s3:GetObjectTagging raw/in/"},
			refused:    []string{"s3:PutObject raw/in/a", "s3:GetObject raw/inn", "s3:GetObject raw/IN/a", "s3:GetBucketLocation raw", "s3:GetObject raw2/in/a"},
		},
		{
			statements: `[{'Effect':'Deny','Action':'s3:DeleteObject','Resource':'@raw/*'},` + everything + `{'Effect':'Deny','NotAction':'s3:Get*','Resource':'@gold/*'}]`,
			allowed:    []string{"s3:PutObject raw/a", "s3:GetObject gold/a", "s3:ListAllMyBuckets"},
			refused:    []string{"s3:DeleteObject raw/a", "s3:PutObject gold/a", "admin:CreateUser"},
		},
		{
			statements: `{'Effect':'Allow','NotAction':'s3:DeleteObject','Resource':'@*'}`,
			allowed:    []string{"s3:PutObject raw/a", "s3:ListAllMyBuckets"},
			refused:    []string{"s3:DeleteObject raw/a", "admin:UpdatePolicyAssociation"},
		},
		{
			statements: `{'Effect':'Allow','Action':'*','NotResource':['@gold','@gold/*']}`,
			allowed:    []string{"s3:ListBucket golden"},
			refused:    []string{"s3:ListBucket gold", "s3:GetObject gold/a", "admin:CreateUser"},
		},
		{
			statements: `{'Effect':'Allow','Action':'*','Resource':['@home/${aws:username}/*','@odd/${*}${$}']}`,
			allowed:    []string{"s3:PutObject home/etl/a", "s3:GetObject odd/*$"},
			refused:    []string{"s3:PutObject home/etl2/a", "s3:GetObject odd/a$", "admin:CreateUser", "s3:ListAllMyBuckets"},
		},
		{
			statements: `{'Effect':'Allow','Action':'s3:*','Resource':'*','Condition':{'StringLike':{'s3:prefix':['in/*','']},'StringNotEquals':{'s3:prefix':'in/*'}}}`,
			allowed:    []string{"s3:ListBucket raw?in/a", "s3:ListBucket raw?"},
			refused:    []string{"s3:ListBucket raw?in", "s3:ListBucket raw?in/*", "s3:GetObject raw/in/a"},
		},
		{
			statements: `{'Effect':'Allow','Action':'s3:*','Resource':'*','Condition':{'StringLikeIfExists':{'s3:prefix':'in/*'}}}`,
			allowed:    []string{"s3:GetObject raw/a"},
			refused:    []string{"s3:ListBucket raw?"},
		},
		{
			statements: `[` + everything + `{'Effect':'Deny','Action':'s3:*','Resource':'*','Condition':{'StringNotLike':{'s3:prefix':'in/*'}}}]`,
			allowed:    []string{"s3:ListBucket raw?in/"},
			refused:    []string{"s3:ListBucket raw?out/", "s3:GetObject raw/in/a"},
		},
		{
			statements: `[{'Effect':'Allow','Action':'admin:*'},{'Effect':'Deny','Action':'admin:DeleteUser','Resource':'@raw'}]`,
			allowed:    []string{"admin:CreateUser"},
			refused:    []string{"s3:GetObject raw/a", "admin:DeleteUser"},
		},
		{
			statements: `{'Effect':'Allow','Action':'s3:*','Resource':'@raw/*'}`,
			limit:      `{'Effect':'Allow','Action':'s3:GetObject','Resource':'*'}`,
			allowed:    []string{"s3:GetObject raw/a"},
			refused:    []string{"s3:PutObject raw/a", "s3:GetObject gold/a"},
		},
	} {
		if c.limit != "" {
			c.limit = document(c.limit)
		}
		rights, err := NewRights("etl", false, []string{document(c.statements)}, c.limit)
		if err != nil {
			t.Fatalf("%s: %v", c.statements, err)
		}
		for want, requests := range map[bool][]string{true: c.allowed, false: c.refused} {
			for _, request := range requests {
				if err := rights.Check(ask(request)); (err == nil) != want {
					t.Errorf("%s under %s: %v", request, c.statements, err)
				}
			}
		}
	}
}

func TestWhatCannotBeEvaluatedIsRefused(t *testing.T) {
	const allow = `{'Effect':'Allow','Action':'s3:GetObject',`
	for statements, want := range map[string]string{
		`[]`:                     "no Statement",
		`[null]`:                 "must be a JSON object",
		`[], 'Statement':[]`:     "Statement twice",
		`[`:                      "invalid character",
		`{'Effect':'allow'}`:     "Effect must be",
		`{'effect':'Allow'}`:     `no element "effect"`,
		allow + `'Sid':''}`:      "either Resource or NotResource",
		allow + `'Resource':[]}`: "Resource is empty",

		allow + `'Resource':[1]}`:                                                  "list of strings",
		allow + `'Resource':'raw/*'}`:                                              `"raw/*" is not`,
		allow + `'Resource':'*','Principal':'*'}`:                                  `no element "Principal"`,
		allow + `'Resource':'*','NotAction':'s3:*'}`:                               "either Action or NotAction",
		allow + `'Resource':'@a/${aws:userid}'}`:                                   "NOT_IMPLEMENTED: Tarn does not support the variable ${aws:userid}",
		allow + `'Resource':'@a/${'}`:                                              "without its }",
		allow + `'Resource':'*','Condition':{'IpAddress':{'aws:SourceIp':'::1'}}}`: "operator IpAddress",
		allow + `'Resource':'*','Condition':{'StringLike':{'aws:Referer':'a'}}}`:   "key aws:Referer",
		allow + `'Resource':'*','Condition':{'StringLike':{}}}`:                    "names no key",
		`{'Effect':'Deny','Action':'s3:DeleteObjects','Resource':'*'}`:             "the action s3:DeleteObjects",
		`{'Effect':'Deny','Action':'GetObject','Resource':'*'}`:                    "lacks its service",
	} {
		if _, err := Parse([]byte(document(statements))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", statements, err, want)
		}
	}
}

func TestPatternsMatchAsRegularExpressionsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(letters string) string {
		text := make([]rune, random.IntN(7))
		for i := range text {
			text[i] = []rune(letters)[random.IntN(len([]rune(letters)))]
		}
		return string(text)
	}
	for range 5000 {
		written, subject := draw("aé/*?"), draw("aé/*")
		compiled, err := compile(written, true)
		want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(written) + "$").MatchString(subject)
		if err != nil || compiled.match(subject, "") != want {
			t.Fatalf("%q on %q: want %v, %v", written, subject, want, err)
		}
	}
}
