# Reports each resource that a plan would change. Unlike -detailed-exitcode, it passes over outputs.
package drift

deny contains sprintf("%s has drifted: %v", [resource.address, resource.change.actions]) if {
	some resource in input.resource_changes
	not resource.change.actions in {["no-op"], ["read"]}
}

deny contains "This is not a plan. Pass the output of terraform show -json <the saved plan>." if not input.planned_values
