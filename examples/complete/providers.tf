terraform {
  required_version = ">= 1.9, < 2.0"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.67, < 6.0"
    }
  }
}

provider "azurerm" {
  features {}

  # azurerm 5 registers none by default.
  resource_providers_to_register = [
    "Microsoft.Compute", "Microsoft.ContainerService", "Microsoft.KubernetesConfiguration", "Microsoft.Network", "Microsoft.PolicyInsights",
  ]
}
