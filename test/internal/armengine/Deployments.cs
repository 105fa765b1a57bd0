using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Azure.Deployments.Core.Definitions;
using Azure.Deployments.Engine.Host.Azure;
using Azure.Deployments.Engine.Host.Azure.Exceptions;
using Azure.Deployments.Engine.Host.Azure.Interfaces;
using Azure.Deployments.Engine.Host.Azure.Workers;
using Azure.Deployments.Templates.Engines;
using Bicep.Local.Deploy;
using Microsoft.Azure.Deployments.Service.Shared.Jobs;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.WindowsAzure.ResourceStack.Common.Instrumentation;
using Microsoft.WindowsAzure.ResourceStack.Common.Json;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

// One deployment and those nested in it, in an engine of their own that keeps everything in memory.
class Deployments(IServiceProvider services)
{
    const string Api = "2022-09-01", Location = "local";

    readonly ConcurrentDictionary<string, bool> started = new(StringComparer.OrdinalIgnoreCase);

    public static async Task<Answer> Run(Order order)
    {
        var soon = TimeSpan.FromMilliseconds(50);
        var services = new ServiceCollection()
            .RegisterLocalDeployServices(new(null, null))
            .AddSingleton(order)
            .AddSingleton<Deployments>()
            .AddSingleton<IAzureDeploymentEngineHost, Door>()
            .AddSingleton<IAzureDeploymentSettings>(new LocalDeploymentSettings
            {
                ResourceMinimumRetryInterval = soon,
                ResourceMaximumRetryInterval = soon,
                ResourceDefaultRetryInterval = soon,
                MicrosoftResourcesRetryInterval = soon,
                DefaultResourceOperationTimeout = TimeSpan.FromMinutes(5),
            })
            .AddTransient<DeploymentResourceJob>()
            .AddTransient<DeploymentResourceNoOperationJob>()
            .AddTransient<DeploymentRegistrationJob>()
            .AddTransient<DeploymentLocationsJob>()
            .BuildServiceProvider();

        var deployments = services.GetRequiredService<Deployments>();
        using var deadline = new CancellationTokenSource(TimeSpan.FromMinutes(10));
        try
        {
            await deployments.Start(order.ID, order.Body, order.ValidateOnly).WaitAsync(deadline.Token);
            while (!order.ValidateOnly && !(await deployments.Read(order.ID)).Properties.ProvisioningState.Value.IsTerminal())
            {
                await Task.Delay(soon, deadline.Token);
            }
            var history = await Task.WhenAll(deployments.started.Keys.Select(deployments.Read));
            return new Answer(order.Number, History: [.. history.Select(entry => entry.ToJson())]);
        }
        catch (ErrorResponseMessageException refusal)
        {
            return new Answer(order.Number, Refusal: Describe(refusal));
        }
        finally
        {
            _ = services.GetRequiredService<WorkerJobDispatcherClient>().StopAsync();
        }
    }

    public static string Describe(ErrorResponseMessageException refusal) =>
        new { error = new { code = refusal.ErrorCode.ToString(), message = refusal.Message, details = refusal.Details } }.ToJson();

    // "/subscriptions/2/providers/…/name", or "/subscriptions/2/resourceGroups/4/providers/…/name".
    static (string Subscription, string Group, string Name) Split(string id) =>
        id.Split('/') is var parts && parts.Length > 7 ? (parts[2], parts[4], parts[^1]) : (parts[2], null, parts[^1]);

    static DeploymentContent Parse(string body)
    {
        var sent = JsonConvert.DeserializeObject<JObject>(body);
        var template = sent["properties"]["template"];
        template.Parent.Remove();
        var content = sent.ToString().FromJson<DeploymentContent>();
        content.Properties.Template = TemplateParsingEngine.ParseTemplate(template.ToString());
        content.Location = content.Location == null ? null : Location; // the only region that this engine has
        return content;
    }

    public async Task Start(string id, string body, bool validateOnly)
    {
        using var scope = RequestCorrelationContext.NewCorrelationContextScope();
        RequestCorrelationContext.Current.Initialize(apiVersion: Api);

        var (subscription, group, name) = Split(id);
        var tenant = Guid.Empty.ToString();
        var plan = await services.GetRequiredService<AzureDeploymentEngine>().ProcessDeployment(
            new(services.GetRequiredService<IAzureDeploymentSettings>(), syncMode: true),
            group == null
                ? DeploymentContextWithScopeDefinition.CreateAtSubscription(tenant, subscription, name, null, null)
                : DeploymentContextWithScopeDefinition.CreateAtResourceGroup(tenant, subscription, group, Location, name, null, null, null),
            Parse(body), name, isNestedDeployment: !started.IsEmpty, validateOnly,
            new HttpRequestMessage(), new Uri(services.GetRequiredService<Order>().Azure), CancellationToken.None,
            oboToken: "none", oboCorrelationId: RequestCorrelationContext.Current.CorrelationId);
        if (validateOnly)
        {
            return;
        }

        started[id] = true;
        var storage = services.GetRequiredService<IDataProviderHolder>();
        var entry = plan.NewDeployment;
        await services.GetRequiredService<IDeploymentJobsDataProvider>().CreateDeploymentJob(plan.DeploymentJob, async () =>
        {
            await storage.GetDeploymentDataProvider(Location).SaveDeployment(entry);
            await storage.GetDeploymentStatusDataProvider(Location).SaveDeploymentStatus(
                services.GetRequiredService<IDeploymentEntityFactory>().CreateDeploymentStatusEntity(entry.PartitionKey, entry.StatusEntityId, entry.ProvisioningState));
        });
    }

    // What a GET of the deployment gives.
    public async Task<DeploymentContent> Read(string id)
    {
        var (subscription, group, name) = Split(id);
        var entry = await services.GetRequiredService<IDataProviderHolder>().GetDeploymentDataProvider(Location).FindDeployment(subscription, group, name);
        return services.GetRequiredService<AzureDeploymentEngine>().CreateDeploymentDefinition(entry, Api);
    }
}
