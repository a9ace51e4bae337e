// Walks to the right for 30 units: mono Walk.exe tcp://127.0.0.1:PORT
using System;
using System.Threading;
using Foliot;

static class Walk
{
    static int Main(string[] arguments)
    {
        using (var client = new Client(arguments[0], new Options { Name = "walker" }))
        {
            double? start = null;
            while (client.Status != Status.Closed)
            {
                Thread.Sleep(5); // A game waits for its display instead.
                client.Poll();
                Entity? you = client.World.Find(client.World.You);
                if (you == null) continue;
                double x = you.Value.Position.X;
                start = start ?? x;
                client.Set("move", new Vec(1, 0));
                if (x < start + 30) continue;
                Console.WriteLine(FormattableString.Invariant($"walked from {start} to {x}"));
                return 0;
            }
            Console.Error.WriteLine(client.Failure.Message);
            return 1;
        }
    }
}
