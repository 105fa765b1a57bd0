# Texts that Flux, Argo CD or Velero cannot use, by kind. A row applies to a text that fits "matches", if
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
    says: is not a Git URL. Write https://host/path, ssh://user@host/path or user@host:path. After ssh://, only a port may follow a colon. An oci:// URL is no Git source.
  - matches: '^https://(github\.com/[^/]+/[^/]+/(tree|blob)/|.*/-/(tree|blob)/|.*[?&](path|version|ref)=)|\.git//'
    says: names a page or a folder, and only a repository can be cloned. Put the branch in reference_value or revision, and the folder in a path.
  - matches: '(?i)^(ssh://)?([^@/]+@)?(vs-)?ssh\.(dev\.azure|visualstudio)\.com[:/]|^ssh://([^@/]+@)?dev\.azure\.com[:/]|^[\w.-]+@dev\.azure\.com:'
    unless: '(?i)^(ssh://([^@/]+@)?(vs-)?ssh\.[\w.]+(:22)?/|[^@/:]+@(vs-)?ssh\.[\w.]+:)v3(/[^/]+){3}/?$'
    says: is not an SSH URL that Azure Repos takes. Write ssh://git@ssh.dev.azure.com/v3/<organisation>/<project>/<repository>.
  - matches: '(?i)^https://([^@/]+@)?dev\.azure\.com/'
    unless: '(?i)/_git/[^/]'
    says: is not a repository of Azure Repos. Write https://dev.azure.com/<organisation>/<project>/_git/<repository>.
  - matches: '(?i)^(\w+://([^@/]+@)?(github\.com|gitlab\.com|bitbucket\.org)(:\d+)?/|[^@/]+@(github\.com|gitlab\.com|bitbucket\.org):)[^/]*/?$'
    says: names no repository on that host. Give the owner and the repository.
  - matches: '(?i)^(ssh://)?[\w.-]+@(github|gitlab)\.com[:/]'
    unless: '^(ssh://)?(git|org-\d+)@'
    says: has an SSH user that the host refuses. Write git@, whoever owns the key.
  - rule: suspect_value
    matches: '(?i)^https://([^@/]+@)?(dev\.azure|[\w-]+\.visualstudio)\.com/.*\.git/?$|ssh\.(dev\.azure|visualstudio)\.com(:22)?[:/]v3/.*\.git/?$'
    says: ends in .git, which Azure Repos takes for a part of the repository's name. Remove the suffix, unless the name really has it.
  - rule: suspect_value
    matches: '^[\w.-]+@[\w.-]+:\d+/'
    unless: '(?i)@(github\.com|gitlab\.com|bitbucket\.org):\d+/[^/]+/?$'
    says: has a number after the colon, which this form of URL takes for a folder and not for a port. For a port, write ssh://user@host:port/path.
oci_url:
  - matches: '^oci://[^/]+/.*[A-Z]'
    says: has a capital in its repository, which no registry takes. Write it in lower case.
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
url_with_app:
  - rule: credential_mismatch
    unless: '(?i)^https?://'
    says: is an SSH URL, and a GitHub App signs in over https only. Give an https:// URL.
provider_with_app:
  - rule: credential_mismatch
    unless: '^GitHub$'
    says: is not GitHub, so Flux would not use the GitHub App. Remove it, since github_app sets it.
url_with_secret:
  - rule: cleartext_credential
    matches: '(?i)^http://'
    says: is plain http, so Flux would send the credential in clear text. Give an https:// URL.
url_with_local_secret:
  - rule: cleartext_sign_in
    matches: '(?i)^http://'
    says: is plain http, so Flux would send the credential in local_auth_reference in clear text. Give an https:// URL, unless you trust the network.
beside_local_secret:
  - rule: credential_mismatch
    says: is not used beside local_auth_reference. Put it in that Secret, as known_hosts or ca.crt.
blob_credential:
  - rule: blob_credential
    says: is left out of every update that does not edit the blob source itself, so Azure may lose it. Sign in with blob.managed_identity_client_id, or with a Secret on the cluster as local_auth_reference.
provider_without_identity:
  - rule: needs_identity
    matches: '^Azure$'
    says: is Azure, which signs in with a workload identity, and the call has none. Set workload_identity, or remove provider.

branch:
  - &full_ref
    matches: '^refs/'
    says: starts with refs/, but Flux adds refs/heads/ or refs/tags/ itself. Give the bare name, or a commit.
  - rule: suspect_value
    matches: '^origin/'
    says: starts with origin/, which is usually a clone's name for the server. Give the bare name.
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
variable_name:
  - rule: public_secret
    matches: '(?i)(password|passwd|passphrase|token|connection_?string|(api|access|account|encryption|licen[cs]e|private|secret|shared)_?key|(api|app|client|jwt|shared|webhook)_?secret)$'
    unless: '(?i)existing|secret_?ref|key_?ref'
    says: &in_a_secret looks like a secret, and anyone who can read the configuration can read it. If it is no secret, add the variable's name to checks.ignore. Otherwise put it in a Secret, name that in substitute_from, and rotate it if it was applied.
variable_value:
  - rule: public_secret
    matches: '-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----|^(gh[pousr]_|github_pat_|glpat-)[\w.-]{16,}|(?i:(account|sharedaccess)key|password)=[^;$\s]{8,}|[?&]sig=|^\w+://[^/@:]*:[^/@$]+@'
    says: *in_a_secret
object_name:
  - unless: '^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$'
    says: is not the name of a Kubernetes object. Use lower-case letters, digits, hyphens and dots, with no namespace in front.
label_key:
  - unless: '^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$'
    says: has a name that Kubernetes refuses, which would fail the release. Use up to 63 letters, digits, hyphens, underscores and dots, with a domain and a slash in front if you like.
label_value:
  - unless: '^([A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?)?$'
    says: has a value that Kubernetes refuses in a label, which would fail the release. Use up to 63 letters, digits, hyphens, underscores and dots, or move it to annotations.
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
public_key:
  - rule: wrong_format
    unless: '-----BEGIN (RSA )?PUBLIC KEY-----\r?\n'
    says: is not a PEM public key. Pass the file's contents with their line breaks, and not base64, a path or the private key.
trust_policy:
  - rule: wrong_format
    unless: '^\x{FEFF}?\s*\{[\s\S]*"trustPolicies"'
    says: is not a trust policy. Pass the JSON as plain text, and not base64 or a path.
private_key:
  - rule: wrong_format
    matches: 'ENCRYPTED PRIVATE KEY-----|Proc-Type: 4,ENCRYPTED|OPENSSH PRIVATE KEY-----\s+b3BlbnNzaC1rZXktdjEAAAAA[^B]'
    says: is locked by a passphrase, for which Azure has no field. Give a key without one.
decoded_secret:
  - rule: wrong_format
    matches: '^[ -~]{8,}\s*$'
    says: seems to be in base64 already, and would be encoded twice. Pass the plain text.

# What each verifier reads: the names of its files together, one a line, and each alone.
cosign_files: []
cosign_file:
  - unless: '\.pub$'
    says: has a name that does not end in .pub, so Flux will not read it. Rename it.
notation_files:
  - unless: '(?m)^trustpolicy\.json$'
    says: lacks trustpolicy.json, which notation needs. Add it.
  - unless: '(?m)\.(crt|pem)$'
    says: lacks a certificate, which notation needs. Add one whose name ends in .crt or .pem.
notation_file:
  - unless: '^trustpolicy\.json$|\.(crt|pem)$'
    says: has a name that Flux will not read. End a certificate's in .crt or .pem, and call the policy trustpolicy.json.
beside_keys:
  - says: is not used beside keys, since Flux then tries only those. Keep one of the two.

# Velero reads a star as a wildcard.
namespace:
  - unless: '^[a-z0-9*?\[]([a-z0-9*?\[\]-]{0,61}[a-z0-9*?\]])?$'
    says: is not a namespace's name, so Velero will refuse each backup. Give one name for each element, in lower case.
exclusion:
  - matches: '^\*$'
    says: is a star, which Velero refuses as an exclusion. List what to include instead.
also_included:
  - says: is also included, so Velero will refuse each backup. Remove it from one of the two lists.
label_selector:
  - matches: '^[^=!,()]*=[^=,]*$'
    unless: '^\s*([a-z0-9.-]+/)?[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?\s*=\s*([A-Za-z0-9]([\w.-]*[A-Za-z0-9])?)?\s*$'
    says: names a label that no object can have, so the backup would hold nothing. Write key=value, with no wildcard or quotes.
  - rule: suspect_value
    unless: '^[^=!,()]*=[^=,]*$'
    says: is not of the form key=value, the only one that Microsoft documents, so the backup may hold nothing. Give one label for each element, or none for all objects.
