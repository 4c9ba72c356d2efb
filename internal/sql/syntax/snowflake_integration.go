package syntax

// IntegrationObject is Snowflake's storage integration, the only kind of integration that Tarn has.
const IntegrationObject ObjectKind = "INTEGRATION"

// CreateIntegration is CREATE STORAGE INTEGRATION.
type CreateIntegration struct {
	Creation
	Options Options
}

// AlterIntegration is ALTER STORAGE INTEGRATION, with SET or UNSET.
type AlterIntegration struct{ AlterOptions }

func (*CreateIntegration) statement() {}

func init() {
	rule := objectRule{kind: IntegrationObject, plural: "INTEGRATIONS", alter: func(p *parser, head Subject) Statement {
		return &AlterIntegration{*p.alterOptions(head).(*AlterOptions)}
	}}
	snowflakeObject(rule)
	rule.phrase, rule.plural = "STORAGE INTEGRATION", "STORAGE INTEGRATIONS"
	rule.create = func(p *parser, head Creation) Statement { return &CreateIntegration{head, p.options()} }
	snowflakeObject(rule)
}
