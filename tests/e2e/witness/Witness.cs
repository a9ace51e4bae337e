// The C# library's witness. tests/e2e/witnesses.py says what one does.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Foliot;
using Map = System.Collections.Generic.Dictionary<string, object>;

static class Witness
{
    static string Json(object value) =>
        value == null ? "null"
        : value is bool truth ? (truth ? "true" : "false")
        : value is string text ? "\"" + string.Concat(text.Select(c => $"\\u{(int)c:x4}")) + "\""
        : value is Map map ? "{" + string.Join(",", map.Select(pair => $"\"{pair.Key}\":{Json(pair.Value)}")) + "}"
        : value is IEnumerable list ? "[" + string.Join(",", list.Cast<object>().Select(Json)) + "]"
        : FormattableString.Invariant($"{value:G17}");

    static void Say(Map keys) => Console.WriteLine(Json(keys));

    static Map Describe(Entity entity) => new Map((Map)entity.Fields.ToValue().Raw)
    {
        ["kind"] = entity.Kind,
        ["vars"] = entity["vars"].Raw,
        ["position"] = new[] { entity.Position.X, entity.Position.Y },
        ["velocity"] = new[] { entity.Velocity.X, entity.Velocity.Y },
    };

    static Map Describe(World world) => new Map((Map)world.Fields.ToValue().Raw)
    {
        ["epoch"] = world.Epoch, ["tick"] = world.Tick, ["you"] = world.You, ["ack"] = world.Ack,
        ["died"] = world.Died.Raw, ["personal"] = world.Personal.Raw,
        ["entities"] = world.Entities.ToDictionary(entity => entity.Id.ToString(), entity => (object)Describe(entity)),
        ["players"] = world.Players.Select(player => player.ToValue().Raw),
        ["events"] = world.Events.Select(each => each.Fields.ToValue().Raw),
    };

    static void Main(string[] words)
    {
        int radius = int.Parse(words[4]);
        var client = new Client(words[0], new Options
        {
            Name = "Zoë", Rate = int.Parse(words[2]), Silence = int.Parse(words[3]),
            View = radius > 0 ? new Map { ["radius"] = radius } : (object)"all",
        });
        Clock clock = client.Clock;
        var changes = new List<object[]>();
        client.Set("move", new Vec(0, 1));
        client.FrameArrived += world => Say(new Map
        {
            ["world"] = Describe(world), ["clock"] = new[] { clock.RoundTrip, clock.Delay, clock.Lead, clock.ServerTick },
        });
        client.Appeared += entity => changes.Add(new object[] { "appeared", entity.Id });
        client.Vanished += (entity, died) => changes.Add(new object[] { died ? "died" : "left", entity.Id });
        client.Effect += reached => changes.Add(new object[] { "effect", reached.Number });
        for (var watch = Stopwatch.StartNew(); client.Status != Status.Closed; changes.Clear())
        {
            Thread.Sleep(10);
            client.Poll();
            World picture = client.Sample(watch.Elapsed.TotalSeconds);
            watch.Restart();
            double x = picture.Find(1)?.Position.X ?? 0;
            if (radius > 0) Say(new Map { ["picture"] = new[] { picture.Tick, x }, ["changes"] = changes });
        }
        Say(new Map { ["ended"] = client.Failure.Code });
    }
}
