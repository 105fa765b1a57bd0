# Finds what a key that the type's file does not list was meant to be.
#
# Words are compared bare: in lower case and without separators. Two bare words are one slip apart,
# meaning a letter added, lost, changed or moved, when dropping at most one letter from each makes them equal.

locals {
  # A key outside the open paths may be a slip in its first steps, longest first.
  starts = {
    for key, is_open in local.unlisted_is_open : key => reverse(slice(local.parents[key], 0, min(3, length(local.parents[key]))))
    if !is_open
  }

  words = {
    given = toset(flatten([keys(local.unlisted_is_open), values(local.starts)]))
    known = toset(concat(keys(local.known_keys), length(local.starts) > 0 ? keys(local.open) : []))
  }
  bare_words = { for word in setunion(local.words.given, local.words.known) : word => replace(lower(word), "/[^a-z0-9]/", "") }

  # Only words whose lengths differ by one at most can be a slip apart.
  groups = { for side, words in local.words : side => { for word in words : length(local.bare_words[word]) => word... } }
  comparable = {
    for side, other in { given = "known", known = "given" } : side => flatten([
      for size, words in local.groups[side] : words if anytrue([for step in [-1, 0, 1] : can(local.groups[other][size + step])])
    ])
  }

  # The word itself comes first, so that an exact match wins.
  shortenings = {
    for side, words in local.comparable : side => {
      for word in words : word => concat([local.bare_words[word]], [
        for i in range(length(local.bare_words[word])) :
        "${substr(local.bare_words[word], 0, i)}${substr(local.bare_words[word], i + 1, -1)}"
      ])
    }
  }
  known_by_shortening = transpose(local.shortenings.known)

  one_slip_from = {
    for word in local.words.given : word => flatten([
      for short in try(local.shortenings.given[word], []) : local.known_by_shortening[short] if can(local.known_by_shortening[short])
    ])
  }
  nearest_key = {
    for key, _ in local.unlisted_is_open : key => try([for word in local.one_slip_from[key] : word if can(local.known_keys[word])][0], null)
  }

  # Failing that, a known key that lost its first step, or an open path that the key or its start is near.
  keys_by_tail = { for word in local.words.known : replace(word, "/^[^.]*\\./", "") => word... if length(local.starts) > 0 }

  suggestion = {
    for key, nearest in local.nearest_key : key => nearest != null ? nearest : try(
      local.keys_by_tail[key][0],
      flatten([
        for start in concat([key], local.starts[key]) :
        [for word in local.one_slip_from[start] : "${word}${trimprefix(key, start)}" if can(local.open[word])]
      ])[0],
      null,
    )
  }
}
