// Package relay stands between Terraform and a running azurerm, to spare each command the
// provider's whole schema. Loading its 1,500 types is half the cost of a small plan.
// Every call about a resource goes to the real provider unchanged.
package relay

import (
	"math"
	"net"
	"path"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"
)

// message is any message of the plugin protocol, since protobuf keeps the fields that it does not know.
type message = emptypb.Empty

// constant lists the calls whose answer depends only on the request and the provider's build.
var constant = []string{"GetSchema", "GetResourceIdentitySchemas", "PrepareProviderConfig"}

// Relay serves any number of processes of one build of the provider.
type Relay struct {
	Types   []string // the resources and data sources to keep in the schema
	answers sync.Map
}

// Serve listens on one Unix socket for the provider on another, until stop is called.
func (r *Relay) Serve(socket, providerSocket string) (stop func() error, err error) {
	provider, err := grpc.Dial("unix:"+providerSocket,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		return r.forward(stream, provider)
	}))
	go func() { _ = server.Serve(listener) }() // a failure shows in Terraform's next command
	return func() error { server.Stop(); return provider.Close() }, nil
}

func (r *Relay) forward(stream grpc.ServerStream, provider *grpc.ClientConn) error {
	method, _ := grpc.MethodFromServerStream(stream)
	if !strings.HasPrefix(method, "/tfplugin") {
		return status.Error(codes.Unimplemented, "only the provider's own calls are relayed")
	}
	var request, answer message
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	key := method + string(request.ProtoReflect().GetUnknown())
	if known, found := r.answers.Load(key); found {
		return stream.SendMsg(known)
	}
	if err := provider.Invoke(stream.Context(), method, &request, &answer); err != nil {
		return err
	}
	if slices.Contains(constant, path.Base(method)) {
		answer.ProtoReflect().SetUnknown(r.withoutOtherTypes(answer.ProtoReflect().GetUnknown()))
		r.answers.Store(key, &answer)
	}
	return stream.SendMsg(&answer)
}

// withoutOtherTypes drops each map entry whose key names a type that is not wanted.
func (r *Relay) withoutOtherTypes(fields []byte) (kept []byte) {
	for len(fields) > 0 {
		_, _, size := protowire.ConsumeField(fields)
		if key := string(contents(contents(fields))); !strings.HasPrefix(key, "azurerm_") || slices.Contains(r.Types, key) {
			kept = append(kept, fields[:size]...)
		}
		fields = fields[size:]
	}
	return kept
}

// contents returns what the first field holds, if that is a text or a message.
func contents(fields []byte) []byte {
	_, kind, size := protowire.ConsumeTag(fields)
	if size < 0 || kind != protowire.BytesType {
		return nil
	}
	value, _ := protowire.ConsumeBytes(fields[size:])
	return value
}
