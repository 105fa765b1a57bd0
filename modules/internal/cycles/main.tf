# HCL has no loop that repeats until nothing changes. Each local follows paths twice as long
# as the one before, so cycles of up to 32 steps are found.

variable "edges" {
  description = "What each node leads to."
  type        = map(list(string))
  nullable    = false
}

locals {
  within_2  = { for node, next in var.edges : node => setunion(next, [for other in next : try(var.edges[other], [])]...) }
  within_4  = { for node, next in local.within_2 : node => setunion(next, [for other in next : try(local.within_2[other], [])]...) }
  within_8  = { for node, next in local.within_4 : node => setunion(next, [for other in next : try(local.within_4[other], [])]...) }
  within_16 = { for node, next in local.within_8 : node => setunion(next, [for other in next : try(local.within_8[other], [])]...) }
  within_32 = { for node, next in local.within_16 : node => setunion(next, [for other in next : try(local.within_16[other], [])]...) }
}

output "nodes" {
  description = "The nodes that lead back to themselves."
  value       = [for node, reached in local.within_32 : node if contains(reached, node)]
}
