# Stops a plan that deletes anything in Azure. Give it the output of "terraform show -json".
package main

# Destroying a record or a wait sends nothing. Destroying this kind of deployment drops only its entry in the history.
harmless := {"terraform_data", "time_sleep", "azurerm_subscription_template_deployment"}

deny contains sprintf("%s would be deleted", [resource.address]) if {
	some resource in input.resource_changes
	"delete" in resource.change.actions
	not resource.type in harmless
}

deny contains "This is not a plan. Pass the output of terraform show -json <the saved plan>." if not input.planned_values
