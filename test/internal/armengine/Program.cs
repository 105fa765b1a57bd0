// Runs each deployment that arrives as a line of JSON on standard input, and answers with a line on standard output.

using System;
using System.Threading.Tasks;
using Newtonsoft.Json;

// Newtonsoft would otherwise respell any text that looks like a date.
JsonConvert.DefaultSettings = () => new JsonSerializerSettings { DateParseHandling = DateParseHandling.None };

while (Console.ReadLine() is string line)
{
    var order = JsonConvert.DeserializeObject<Order>(line);
    _ = Task.Run(async () =>
    {
        Answer answer;
        try
        {
            answer = await Deployments.Run(order);
        }
        catch (Exception crash)
        {
            answer = new Answer(order.Number, Crash: crash.ToString());
        }
        Console.WriteLine(JsonConvert.SerializeObject(answer));
    });
}

// engine.go describes the fields.
record Order(int Number, string Azure, byte[] Certificate, string ID, string Body, bool ValidateOnly);

record Answer(int Number, string Refusal = null, string[] History = null, string Crash = null);
