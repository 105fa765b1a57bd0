terraform {
  required_version = ">= 1.9, < 2.0"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.65, < 6.0"
    }
  }
}

provider "azurerm" {
  features {}

  # azurerm does not register this one by default.
  resource_providers_to_register = ["Microsoft.KubernetesConfiguration"]
}
