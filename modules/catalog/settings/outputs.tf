output "messages" {
  description = "What each rule finds, without what concerns an ignored key."
  value = {
    for rule, hits in local.rules : rule => toset([
      for hit in hits : "${hit.message}${try(local.where[reverse(hit.keys)[0]], "")}" if !anytrue([
        for key in hit.keys : can(local.ignored[key])
      ])
    ])
  }
}
