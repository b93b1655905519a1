// A small game with a frame loop: take each passenger to their floor. The lift needs ten frames a floor.
using System;
using System.Collections.Generic;
using System.Linq;
using Gametask;

class Lift : IGame
{
    const int Floors = 4;
    const int FramesAFloor = 10;

    class Passenger
    {
        public int At, To;
        public bool Aboard;
    }

    List<Passenger> passengers = new List<Passenger>();
    int height, target, delivered;

    int Floor => height / FramesAFloor;

    public void Reset(int seed, JsonValue setup)
    {
        var random = new Random(seed);
        height = target = delivered = 0;
        passengers = Enumerable.Range(0, setup["passengers"].AsInt(3))
            .Select(_ => random.Next(Floors))
            .Select(at => new Passenger { At = at, To = (at + random.Next(1, Floors)) % Floors })
            .ToList();
    }

    public string Act(string kind, JsonValue action)
    {
        if (kind == "go")
        {
            target = action["floor"].AsInt() * FramesAFloor;
            return null;
        }
        if (kind != "open") throw new NoSuchActionException("the lift cannot " + kind);
        int leaving = passengers.RemoveAll(one => one.Aboard && one.To == Floor);
        delivered += leaving;
        foreach (Passenger one in passengers) one.Aboard |= one.At == Floor;
        return $"The doors open, and {leaving} step out.";
    }

    public Observation Observe()
    {
        var trips = Enumerable.Range(0, Floors).Where(floor => floor != Floor).Select(floor => new { kind = "go", floor });
        return new Observation
        {
            State = new { floor = Floor, delivered, passengers },
            Actions = trips.Append<object>("open"),
            Over = passengers.Count == 0,
        };
    }

    static void Main()
    {
        var lift = new Lift();
        Bridge bridge = Bridge.FromEnvironment(lift) ?? throw new InvalidOperationException("GAMETASK_PORT is not set");
        bridge.Settled = () => lift.height == lift.target;
        while (true)
        {
            bridge.Update();
            lift.height += Math.Sign(lift.target - lift.height);
        }
    }
}
