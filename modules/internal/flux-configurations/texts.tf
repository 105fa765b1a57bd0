# The texts that have a format, each with its section of ../inputs/formats.yaml.

locals {
  # Each is [section, path, text].
  fields_by_format = {
    for name, c in local.configurations : name => [
      ["git_url", "git.url", try(c.git.url, null)],
      [
        "url_with_ssh",
        "git.url",
        local.has[name].ssh_key || local.has[name].vault_ssh_key || local.has[name].known_hosts ? try(c.git.url, null) : null,
      ],
      ["url_with_https", "git.url", local.has[name].https_key || local.has[name].vault_https_key ? try(c.git.url, null) : null],
      ["url_with_app", "git.url", local.has[name].app ? try(c.git.url, null) : null],
      ["provider_with_app", "git.provider", local.has[name].app ? try(c.git.provider, null) : null],
      [
        "url_with_secret",
        "git.url",
        local.has[name].https_key || local.has[name].vault_https_key || local.has[name].app ? try(c.git.url, null) : null,
      ],
      ["url_with_local_secret", "git.url", local.has[name].local_secret ? try(c.git.url, null) : null],
      [try(c.git.reference_type, "branch"), "git.reference_value", try(c.git.reference_value, null)],
      ["provider_without_identity", "git.provider", var.lacks_identity ? try(c.git.provider, null) : null],
      ["known_hosts", "git.ssh_known_hosts", try(c.git.ssh_known_hosts, null)],
      ["certificate", "git.https_ca_cert", try(c.git.https_ca_cert, null)],
      ["beside_local_secret", "git.ssh_known_hosts", local.has[name].local_secret ? try(c.git.ssh_known_hosts, null) : null],
      ["beside_local_secret", "git.https_ca_cert", local.has[name].local_secret ? try(c.git.https_ca_cert, null) : null],
      ["bucket_url", "bucket.url", try(c.bucket.url, null)],
      ["blob_url", "blob.container_url", try(c.blob.container_url, null)],
      ["oci_url", "oci.url", try(c.oci.url, null)],
      ["oci_tag", "oci.tag", try(c.oci.tag, null)],
      ["semver", "oci.semver", try(c.oci.semver, null)],
      ["digest", "oci.digest", try(c.oci.digest, null)],
      ["object_name", "local_auth_reference", c.local_auth_reference],
    ]
  }

  source_texts = flatten([
    for name, texts in local.fields_by_format : [
      for i, text in texts : { kind = text[0], at = "${var.paths[name]}${text[1]}", text = text[2] } if local.text_is_given[name][i]
    ]
  ])

  # The files of each verification, if it has any and their names are known.
  verifiers = {
    for name, c in local.configurations : name => merge(
      c.oci.verification,
      { at = "${var.paths[name]}oci.verification", files = nonsensitive(keys(c.oci.verification.keys)) },
    )
    if !local.has[name].no_known_keys
  }

  verification_texts = flatten([
    for name, v in local.verifiers : [
      { kind = "${lower(v.provider)}_files", at = "${v.at}.keys", text = join("\n", v.files) },
      { kind = "beside_keys", at = "${v.at}.oidc_identities", text = length(local.identities[name]) > 0 ? "" : null },
      [
        for file in v.files : [
          { kind = "${lower(v.provider)}_file", at = "${v.at}.keys[\"${file}\"]", text = file },
          {
            kind = lower(v.provider) == "cosign" ? "public_key" : endswith(file, ".json") ? "trust_policy" : "certificate"
            at   = "${v.at}.keys[\"${file}\"]"
            text = v.keys[file]
          },
        ]
      ],
    ]
  ])

  kustomization_texts = flatten([
    [for k in local.kustomizations : { kind = "path", at = "${k.at}path", text = k.typed.path }],
    [for from in local.substitute_from : { kind = "object_name", at = "${from.at}name", text = from.typed.name }],
    [for at in local.in_a_cycle : { kind = "in_a_cycle", at = "${at}depends_on", text = "" }],
    [
      for k in local.kustomizations : [
        for name in nonsensitive(keys(k.typed.substitute)) : [
          for at in ["${k.at}substitute${nonsensitive(issensitive(k.typed.substitute)) ? "" : "[\"${name}\"]"}"] : [
            { kind = "variable", at = at, text = name },
            { kind = "variable_value", at = at, text = k.typed.substitute[name] },
            { kind = "variable_name", at = at, text = local.kustomization_has[k.at].possible_secret[name] ? name : null },
          ]
        ] if !nonsensitive(contains(var.ignore, name))
      ] if !local.kustomization_has[k.at].unknown_substitute
    ],
  ])
}
