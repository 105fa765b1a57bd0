# Texts that Flux or Velero cannot use, by kind. A row applies to a text that fits "matches", if
# it has one, and does not fit "unless". Its rule is unusable_value, if it names no other.

git_url:
  - &password
    rule: secret_in_url
    matches: '^\w+://[^/@:]*:[^/@]+@'
    says: has a password in it, which plans print and anyone who can read the configuration can see. Move it to the credentials, and rotate it.
  - &token
    rule: token_in_url
    matches: '(?i)^https?://((gh[pousr]_|github_pat_|gl[a-z]{2,4}-)[\w.-]{16,}|[a-z0-9]{40,}):?@|[?&](sig|\w*token)='
    says: has a token in it, which plans print and anyone who can read the configuration can see. Move it to the credentials, and rotate it.
  - unless: '^((https?|ssh)://([^/\s]+@)?([\w.-]+|\[[\w:]+\])(:\d+)?/\S+|[\w.-]+@[\w.-]+:\S+)$'
    says: is not a Git URL. Write https://host/path, ssh://user@host/path or user@host:path. After ssh://, only a port may follow a colon.
  - matches: '^https://(github\.com/[^/]+/[^/]+/(tree|blob)/|.*/-/(tree|blob)/|.*[?&](path|version|ref)=)|\.git//'
    says: names a page or a folder, and Flux clones only a repository. Put the branch in reference_value and the folder in a kustomization's path.
bucket_url:
  - *password
  - *token
  - unless: '^https?://[^/\s?]+/?$'
    says: is not a bucket's endpoint. Write https://host, and put the bucket in name.
blob_url:
  - *token
  - unless: '^https?://[^/\s?]+/[a-z0-9$-]+/?(\?.*)?$'
    says: is not a container's URL. Write https://<account>.blob.core.windows.net/<container>, and put a folder in a kustomization's path.

# A URL that is given with one kind of credentials.
url_with_ssh:
  - rule: credential_mismatch
    matches: '(?i)^https?://'
    says: is http(s), so it will not use the SSH key or known hosts. Give an ssh:// URL, or sign in with https_user and https_key.
url_with_https:
  - rule: credential_mismatch
    unless: '(?i)^https?://'
    says: is an SSH URL, so it will not use https_user and https_key. Give an https:// URL, or sign in with ssh_private_key.
provider_without_identity:
  - rule: needs_identity
    matches: '^Azure$'
    says: is Azure, which signs in with a workload identity, and the call has none. Set workload_identity, or remove provider.

branch:
  - &full_ref
    matches: '^(refs|origin)/'
    says: starts with refs/ or origin/, but Flux adds refs/heads/ or refs/tags/ itself. Give the bare name, or a commit.
  - &ref_name
    matches: '[\s~^:?*\[\\]|\.\.|//|^/|[/.]$|\.lock$'
    says: is not a name that Git allows. For a range of versions, set reference_type = "semver".
tag: [*full_ref, *ref_name]
semver:
  - unless: '^[\s<>=~^!]*v?([\d*]|[xX]\b)'
    says: is not a range of versions. Write one such as "1.x" or ">=1.2.0 <2.0.0".
commit:
  - unless: '^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$'
    says: is not a whole commit hash, and Flux cannot look up a short one. Give all 40 digits.
oci_tag:
  - unless: '^\w[\w.-]{0,127}$'
    says: is not a tag. Put a range of versions in semver, and a digest in digest.
digest:
  - unless: '^sha(256|384|512):[0-9a-f]{64,128}$'
    says: is not a digest. Write sha256, a colon, and all 64 digits.

path:
  - matches: '\\'
    says: has a backslash, which Flux reads as part of a folder's name. Use slashes.
  - matches: '^(\./)?\.\.(/|$)|^\w+://|^[A-Za-z]:/|[*?]|^\s|\s$'
    says: is not a folder of the source. Write one such as "./apps", with no "..", wildcard, URL or space around it.
  - matches: '(?i)\.ya?ml$'
    says: names a file, and Flux builds only a folder. Give the folder that holds it.
variable:
  - unless: '^[A-Za-z_]\w*$'
    says: has a name that Flux refuses. Use letters, digits and underscores, and no digit first.
object_name:
  - unless: '^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$'
    says: is not the name of a Kubernetes object. Use lower-case letters, digits, hyphens and dots, with no namespace in front.
in_a_cycle:
  - rule: dependency_cycle
    says: leads back to its own kustomization, which Flux will never apply. Remove one step of the cycle.

# The modules encode these themselves.
known_hosts:
  - rule: wrong_format
    unless: '(?m)^[ \t]*(@\S+[ \t]+)?[^#\s]\S*[ \t]+(ssh|ecdsa|sk)-\S+[ \t]+[A-Za-z0-9+/]{20,}'
    says: has no line of the form "host key-type key". Pass what ssh-keyscan prints, and not base64, a path or a fingerprint.
certificate:
  - rule: wrong_format
    unless: '-----BEGIN CERTIFICATE-----\r?\n'
    says: is not a PEM certificate. Pass the file's contents with their line breaks, and not base64 or a path.
decoded_secret:
  - rule: wrong_format
    matches: '^[ -~]{8,}\s*$'
    says: seems to be in base64 already, and would be encoded twice. Pass the plain text.

# Velero reads a star as a wildcard.
namespace:
  - unless: '^[a-z0-9*?\[]([a-z0-9*?\[\]-]{0,61}[a-z0-9*?\]])?$'
    says: is not a namespace's name, so Velero will refuse each backup. Give one name for each element, in lower case.
exclusion:
  - matches: '^\*$'
    says: is a star, which Velero refuses as an exclusion. List what to include instead.
also_included:
  - says: is also included, so Velero will refuse each backup. Remove it from one of the two lists.
