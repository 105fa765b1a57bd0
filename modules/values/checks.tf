locals {
  # Each word that looks like a number, with the end of its key, or null for an element of a list.
  numbers = regexall("(?:(?P<key>[\\w-]*)[\"']?:|-[ \\t]|[\\[,])\\s*(?:&\\S+\\s+)?(?P<word>[-+]?\\.?\\d[\\w.+-]*)", local.all_text)

  # Where the words are that are not sent as written, by the JSON that they become. Helm also reads 1_000 and 0b11 as numbers.
  respelt = {
    for number in local.numbers : jsonencode(yamldecode(number.word)) => number.key == null ? "]" : number.key...
    if try(tostring(tonumber(yamldecode(number.word))) != number.word, can(regex("^[-+]?(0b[01]+|\\d[\\d.]*_[\\d_.]*)$", number.word)))
  }

  holes = [for path, json in local.leaves : path if contains(local.empty, json) && can(regex("[^\\\\](\\\\\\\\)*\\[", path))]

  lists = {
    holes    = local.holes
    left_out = sort(setsubtract(local.left_out, local.holes))
    numbers  = [for path, json in local.leaves : path if anytrue([for ending in try(local.respelt[json], []) : endswith(path, ending)])]
    too_deep = [for node in local.too_deep : trimprefix(node.path, ".")]
  }

  named = {
    for list, paths in local.lists : list => local.is_sensitive ? "${length(paths)} sensitive paths" : join(", ", concat(
      slice(paths, 0, min(length(paths), 50)),
      length(paths) > 50 ? ["and ${length(paths) - 50} more"] : [],
    ))
  }

  # Values that are unknown at plan wait for the apply. A check would warn that it cannot tell.
  has = { for list, paths in local.lists : list => can([index([], length(paths)), true][1]) ? false : length(paths) > 0 }
}

check "values" {
  assert {
    condition     = !local.has.left_out
    error_message = "The provider cannot send an empty string or list, so these are left out and the chart's defaults apply: ${local.named.left_out}. Remove them from the values, or set them to null."
  }

  assert {
    condition     = !local.has.holes
    error_message = "The provider cannot send an empty value or null, and inside a list its absence leaves a hole or changes the meaning: ${local.named.holes}. Remove each one that the chart does not need. A list that needs one, such as apiGroups: [\"\"], cannot be given as settings."
  }

  assert {
    condition     = !local.has.numbers
    error_message = "These look like numbers, and are not sent as written or not as Helm reads them: ${local.named.numbers}. For example, 1.10 becomes 1.1, and 0644 becomes 644 where Helm reads 420. Quote each one to keep its text, or write it as a plain decimal."
  }
}
