# HCL has no loop that repeats until nothing changes. Each local follows paths of depends_on
# twice as long as the one before, so cycles of up to 32 steps are found.

locals {
  waits_for = {
    for k in local.kustomizations : k.at => [for other in nonsensitive(k.typed.depends_on) : "${k.among}[\"${nonsensitive(other)}\"]."]
    if !local.kustomization_has[k.at].no_known_dependency
  }

  within_2  = { for node, next in local.waits_for : node => setunion(next, [for other in next : try(local.waits_for[other], [])]...) }
  within_4  = { for node, next in local.within_2 : node => setunion(next, [for other in next : try(local.within_2[other], [])]...) }
  within_8  = { for node, next in local.within_4 : node => setunion(next, [for other in next : try(local.within_4[other], [])]...) }
  within_16 = { for node, next in local.within_8 : node => setunion(next, [for other in next : try(local.within_8[other], [])]...) }
  in_a_cycle = [
    for node, next in local.within_16 : node if contains(setunion(next, [for other in next : try(local.within_16[other], [])]...), node)
  ]
}
