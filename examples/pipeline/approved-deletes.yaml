# The addresses that the next apply may delete, each as the plan prints it. Empty the list after that apply.
approved_deletes:
#  - module.argocd.azurerm_role_assignment.target["old"]
