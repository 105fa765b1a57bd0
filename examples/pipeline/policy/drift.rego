# Reports each resource that a plan would change, and each check that fails. Unlike -detailed-exitcode, it passes over outputs.
package drift

deny contains sprintf("%s has drifted: %v", [resource.address, resource.change.actions]) if {
	some resource in input.resource_changes
	not resource.change.actions in {["no-op"], ["read"]}
}

# A stopped backup changes no resource: the plan only warns.
deny contains sprintf("%s fails: %s", [instance.address.to_display, concat(" ", messages)]) if {
	some check in input.checks
	not is_a_guess_about_the_call(check)
	some instance in check.instances
	instance.status in {"fail", "error"}
	messages := [problem.message | some problem in instance.problems]
}

is_a_guess_about_the_call(check) if endswith(check.address.to_display, "module.report.check.findings")

deny contains "This is not a plan. Pass the output of terraform show -json <the saved plan>." if not input.planned_values
