terraform {
  required_version = ">= 1.9, < 2.0"

  required_providers {
    # 4.65 gave federated credentials the argument that 5.0 keeps.
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.65, < 6.0"
    }
  }
}
