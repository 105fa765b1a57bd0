# HCL has no recursion, so each depth is a call. Level 0 is the documents themselves.

module "level_0" {
  source = "./level"
  nodes  = [{ path = "", values = concat(["{}"], local.chart_documents) }]
}

module "level_1" {
  source = "./level"
  nodes  = module.level_0.children
}

module "level_2" {
  source = "./level"
  nodes  = module.level_1.children
}

module "level_3" {
  source = "./level"
  nodes  = module.level_2.children
}

module "level_4" {
  source = "./level"
  nodes  = module.level_3.children
}

module "level_5" {
  source = "./level"
  nodes  = module.level_4.children
}

module "level_6" {
  source = "./level"
  nodes  = module.level_5.children
}

module "level_7" {
  source = "./level"
  nodes  = module.level_6.children
}

module "level_8" {
  source = "./level"
  nodes  = module.level_7.children
}

module "level_9" {
  source = "./level"
  nodes  = module.level_8.children
}

module "level_10" {
  source = "./level"
  nodes  = module.level_9.children
}

module "level_11" {
  source = "./level"
  nodes  = module.level_10.children
}

module "level_12" {
  source = "./level"
  nodes  = module.level_11.children
}

module "level_13" {
  source = "./level"
  nodes  = module.level_12.children
}

module "level_14" {
  source = "./level"
  nodes  = module.level_13.children
}

module "level_15" {
  source = "./level"
  nodes  = module.level_14.children
}

module "level_16" {
  source = "./level"
  nodes  = module.level_15.children
}

module "level_17" {
  source = "./level"
  nodes  = module.level_16.children
}

module "level_18" {
  source = "./level"
  nodes  = module.level_17.children
}

module "level_19" {
  source = "./level"
  nodes  = module.level_18.children
}

module "level_20" {
  source = "./level"
  nodes  = module.level_19.children
}

locals {
  leaves = merge(
    module.level_1.leaves, module.level_2.leaves, module.level_3.leaves, module.level_4.leaves, module.level_5.leaves,
    module.level_6.leaves, module.level_7.leaves, module.level_8.leaves, module.level_9.leaves, module.level_10.leaves,
    module.level_11.leaves, module.level_12.leaves, module.level_13.leaves, module.level_14.leaves, module.level_15.leaves,
    module.level_16.leaves, module.level_17.leaves, module.level_18.leaves, module.level_19.leaves, module.level_20.leaves,
  )

  too_deep = module.level_20.children
}
