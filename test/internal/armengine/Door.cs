using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using Azure.Deployments.Core.EventSources;
using Azure.Deployments.Core.Exceptions;
using Azure.Deployments.Core.FeatureEnablement;
using Azure.Deployments.Engine.Host.Azure.Exceptions;
using Azure.Deployments.Engine.Host.Azure.Interfaces;
using Azure.Deployments.Engine.Host.External;
using Azure.Deployments.Engine.Interfaces;
using Bicep.Local.Deploy;
using Microsoft.WindowsAzure.ResourceStack.Common.Json;
using Microsoft.WindowsAzure.ResourceStack.Common.Services.ADAuthentication;

// Every request that the engine makes to Azure arrives here.
class Door(
    Order order, Deployments deployments, IDeploymentsRequestContext context, IDeploymentEventSource events, IKeyVaultDataProvider vaults,
    IAzureDeploymentSettings settings, IDataProviderHolder storage, ITemplateExceptionHandler errors, IEnablementConfigProvider features)
    : LocalDeploymentEngineHost(null, context, events, vaults, settings, storage, errors, features)
{
    const string StatusPath = "/operationStatuses/1";

    // What the modules' templates name. The engine looks each type up before it sends anything.
    static readonly Dictionary<string, string[]> Types = new(StringComparer.OrdinalIgnoreCase)
    {
        ["Microsoft.Resources"] = ["deployments"],
        ["Microsoft.KubernetesConfiguration"] = ["extensions", "fluxConfigurations"],
        ["Microsoft.DataProtection"] = ["backupVaults/backupInstances", "backupVaults/backupPolicies"],
    };

    static readonly string[] ApiVersions = ["2022-09-01", "2024-11-01", "2025-04-01", "2025-07-01"];

    readonly HttpClient standIn = new(new HttpClientHandler
    {
        UseProxy = false,
        ServerCertificateCustomValidationCallback = (_, certificate, _, _) => certificate.RawData.SequenceEqual(order.Certificate),
    });

    public override async Task<HttpResponseMessage> CallFrontdoorService(
        HttpMethod method, Uri uri, CancellationToken cancel, string token, string correlation, HttpRequestMessage original,
        HttpContent content, Action<HttpRequestHeaders> addHeaders, Action<IDictionary<string, object>> enrich, AuthenticationToken authentication)
    {
        var path = Uri.UnescapeDataString(uri.AbsolutePath);
        bool Is(string pattern) => Regex.IsMatch(path, pattern, RegexOptions.IgnoreCase);

        if (Is("/Microsoft.Resources/deployments/[^/]+$"))
        {
            return method == HttpMethod.Put ? await StartNested(uri, path, content) : Reply(HttpStatusCode.OK, (await deployments.Read(path)).ToJson());
        }
        if (Is(StatusPath + "$"))
        {
            var nested = (await deployments.Read(path[..^StatusPath.Length])).Properties;
            return Reply(HttpStatusCode.OK, new { status = nested.ProvisioningState.ToString(), error = nested.Error }.ToJson());
        }

        // ARM's own bookkeeping, which is no request of the template's.
        if (Is("^/subscriptions/[^/]+(/resourceGroups/[^/]+)?$"))
        {
            return Reply(HttpStatusCode.OK, new { id = path, name = path.Split('/')[^1], location = "local", properties = new { provisioningState = "Succeeded" } }.ToJson());
        }
        if (Is("^/subscriptions/[^/]+/providers$"))
        {
            return Reply(HttpStatusCode.OK, new { value = Types.Keys.Select(Provider) }.ToJson());
        }
        if (Is("^/subscriptions/[^/]+/providers/[^/]+$"))
        {
            return Reply(HttpStatusCode.OK, Provider(path.Split('/')[^1]).ToJson());
        }
        if (Is("/validateResources$"))
        {
            return Reply(HttpStatusCode.OK, "{}");
        }
        return await standIn.SendAsync(new HttpRequestMessage(method, order.Azure + uri.PathAndQuery) { Content = content }, cancel);
    }

    async Task<HttpResponseMessage> StartNested(Uri uri, string id, HttpContent content)
    {
        try
        {
            await deployments.Start(id, await content.ReadAsStringAsync(), validateOnly: false);
        }
        catch (ErrorResponseMessageException refusal)
        {
            return Reply(refusal.HttpStatus, Deployments.Describe(refusal));
        }
        var accepted = Reply(HttpStatusCode.Created, (await deployments.Read(id)).ToJson());
        accepted.Headers.Add("Azure-AsyncOperation", uri.GetLeftPart(UriPartial.Path) + StatusPath + uri.Query);
        return accepted;
    }

    static object Provider(string name) => new
    {
        @namespace = name,
        registrationState = "Registered",
        resourceTypes = Types[name].Select(type => new { resourceType = type, apiVersions = ApiVersions, locations = Array.Empty<string>() }),
    };

    static HttpResponseMessage Reply(HttpStatusCode status, string json) => new(status) { Content = new StringContent(json, Encoding.UTF8, "application/json") };
}
