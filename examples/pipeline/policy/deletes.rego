# Stops a plan that deletes anything in Azure. Give it the output of "terraform show -json".
package main

# Destroying a record or a wait sends nothing. Destroying this kind of deployment drops only its entry in the history.
harmless := {"terraform_data", "time_sleep", "azurerm_subscription_template_deployment"}

deleted contains resource if {
	some resource in input.resource_changes
	"delete" in resource.change.actions
}

deny contains sprintf("%s would be deleted. If that is meant, add the address to approved_deletes.", [resource.address]) if {
	some resource in deleted
	not resource.type in harmless
	not resource.address in approved
}

# From approved-deletes.yaml, if conftest has it as --data. An address must match whole, so a module's approves nothing in it.
approved contains address if some address in data.approved_deletes

warn contains sprintf("%s is approved, but this plan does not delete it. Take it out of approved_deletes.", [address]) if {
	some address in approved - {resource.address | some resource in deleted}
}

deny contains "This is not a plan. Pass the output of terraform show -json <the saved plan>." if not input.planned_values
