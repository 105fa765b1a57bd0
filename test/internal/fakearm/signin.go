package fakearm

import (
	"encoding/base64"
	"net/url"
	"strings"
	"time"
)

// signIn serves what a client needs before its first call: the endpoints and a token.
func (s *Server) signIn(call Request) (reply, bool) {
	switch {
	case call.Path == "/metadata/endpoints":
		return found(document{
			"name":                     encode("StandIn"),
			"resourceManager":          encode(s.URL()),
			"microsoftGraphResourceId": encode(s.URL()),
			"suffixes":                 encode(map[string]string{"storage": "core.windows.net", "keyVaultDns": "vault.azure.net"}),
			"authentication": encode(document{
				"loginEndpoint":    encode(s.URL()),
				"audiences":        encode([]string{s.URL()}),
				"tenant":           encode("common"),
				"identityProvider": encode("AAD"),
			}),
		}), true

	case strings.HasSuffix(call.Path, "/.well-known/openid-configuration"):
		tenant := s.URL() + "/" + TenantID
		return found(map[string]string{
			"issuer":                 tenant + "/v2.0",
			"authorization_endpoint": tenant + "/oauth2/v2.0/authorize",
			"token_endpoint":         tenant + "/oauth2/v2.0/token",
		}), true

	case strings.HasSuffix(call.Path, "/oauth2/v2.0/token"):
		form, _ := url.ParseQuery(string(call.Body)) // a form that does not parse asks for no scope
		return found(document{"access_token": encode(unsignedToken(form.Get("scope"))), "token_type": encode("Bearer"), "expires_in": encode(3600)}), true
	}
	return reply{}, false
}

func unsignedToken(scopes string) string {
	claims := encode(document{
		"oid":   encode(guid(ClientID)),
		"appid": encode(ClientID),
		"tid":   encode(TenantID),
		"scp":   encode(scopes),
		"exp":   encode(time.Now().Add(time.Hour).Unix()),
	})
	part := base64.RawURLEncoding.EncodeToString
	return part([]byte(`{"alg":"none"}`)) + "." + part(claims) + "."
}

// scopesOf gives none for a text that is no token.
func scopesOf(token string) []string {
	_, rest, _ := strings.Cut(token, ".")
	claims, _ := base64.RawURLEncoding.DecodeString(strings.TrimSuffix(rest, "."))
	return strings.Fields(decode[struct{ Scp string }](claims).Scp)
}
