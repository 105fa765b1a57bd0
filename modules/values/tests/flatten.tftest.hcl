run "merges_and_flattens" {
  variables {
    values = ["a: {b: 1, c.d: [x]}", "a: {b: 2}"]
  }

  assert {
    condition     = output.settings == tomap({ "a.b" = "2", "a.c\\.d[0]" = "x" })
    error_message = "The documents were not merged and flattened as Helm would read them."
  }
}

run "refuses_a_path_for_a_document" {
  command = plan

  variables {
    values = ["values.yaml"]
  }

  expect_failures = [var.values]
}
