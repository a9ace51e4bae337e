// Does what proto/examples/predict.c does.
using System;
using System.Threading;
using Foliot;

static class Predict
{
    static void Main(string[] arguments)
    {
        using (var client = new Client($"tcp://{arguments[0]}:{arguments[1]}", new Options { Predict = true }))
        {
            while (client.Status != Status.Closed)
            {
                Thread.Sleep(16);
                client.Poll();
                World picture = client.Sample(0.016);
                Entity? drawn = picture.Find(picture.You), known = client.World.Find(picture.You);
                if (drawn == null || known == null) continue;
                client.Set("move", new Vec(1, 0));
                Console.WriteLine(FormattableString.Invariant($"{drawn.Value.Position.X} {known.Value.Position.X}"));
                if (known.Value.Position.X >= 20) return;
            }
        }
    }
}
