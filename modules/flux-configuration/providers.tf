terraform {
  required_version = ">= 1.9, < 2.0"

  required_providers {
    # 4.36 is the first whose API version knows an OCI source.
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.36, < 6.0"
    }
  }
}
