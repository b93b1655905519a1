// gametask's wire protocol for a C# game: Unity, Godot .NET, MonoGame or a plain program. Copy this file into your project.
//
//   bridge = Bridge.FromEnvironment(game);   // once; null unless a test started the game
//   bridge?.Update();                        // in every frame
//   Bridge.Serve(game);                      // or, with no frames, on standard input and output
//
// It starts no thread: the game is only ever called from inside Update or Serve. MIT licence.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text;

namespace Gametask
{
    /// <summary>What a method throws is the game's crash, unless it is a <see cref="NoSuchActionException"/>.</summary>
    public interface IGame
    {
        /// <summary>Starts a new game. One seed should always give the same one.</summary>
        void Reset(int seed, JsonValue setup);

        /// <summary>Returns what the player is told, or null.</summary>
        string Act(string kind, JsonValue action);

        /// <summary>Must not change the game.</summary>
        Observation Observe();
    }

    /// <summary>Lets the agent return to a state without a replay. A save must hold the random generator too.</summary>
    public interface ISaves
    {
        string Save();
        void Load(string saved);
    }

    public interface IScreenshots
    {
        /// <summary>A PNG.</summary>
        byte[] Screenshot();
    }

    public sealed class Observation
    {
        /// <summary>Anonymous objects, dictionaries, lists, and the public members of your own types.</summary>
        public object State;

        /// <summary>What is on offer: kinds, such as "jump", or objects, such as new { kind = "buy", item = "rope" }.</summary>
        public IEnumerable Actions;

        /// <summary>The game is won or lost.</summary>
        public bool Over;
    }

    /// <summary>The game refuses an action, or does not know it.</summary>
    public sealed class NoSuchActionException : Exception
    {
        public NoSuchActionException(string message) : base(message) { }
    }

    public sealed class Bridge : IDisposable
    {
        const int MostErrors = 1000;
        static readonly Encoding Utf8 = new UTF8Encoding(false);
        static readonly List<string> Errors = new List<string>();

        /// <summary>How many frames pass after a reset or an action, before the game is observed.</summary>
        public int Frames = 1;

        /// <summary>If set, the answer also waits until this holds, as for a scene that is still loading.</summary>
        public Func<bool> Settled;

        /// <summary>Update waits for each request, so the game stands still between actions. False lets it run on.</summary>
        public bool Lockstep = true;

        readonly IGame game;
        readonly MemoryStream line = new MemoryStream();
        readonly byte[] received = new byte[65536];
        int start, end;
        TcpListener listener;
        Socket peer;

        // The request whose frames are passing.
        bool waiting;
        object id;
        string told;
        int framesLeft;

        Bridge(IGame game)
        {
            this.game = game;
        }

        /// <summary>Listens on the port in GAMETASK_PORT. Null if that is not set, as when a person plays.</summary>
        public static Bridge FromEnvironment(IGame game)
        {
            string port = Environment.GetEnvironmentVariable("GAMETASK_PORT");
            return string.IsNullOrEmpty(port) ? null : Listen(game, int.Parse(port, CultureInfo.InvariantCulture));
        }

        /// <summary>Listens on the loopback address, for one client at a time.</summary>
        public static Bridge Listen(IGame game, int port)
        {
            var bridge = new Bridge(game) { listener = new TcpListener(IPAddress.Loopback, port) };
            bridge.listener.Start();
#if UNITY_5_3_OR_NEWER
            UnityEngine.Application.logMessageReceivedThreaded += OnUnityLog;
#endif
            return bridge;
        }

        /// <summary>For a game with no frames: answers on standard output until standard input ends.</summary>
        public static void Serve(IGame game)
        {
            var bridge = new Bridge(game) { Frames = 0 };
            var input = new StreamReader(Console.OpenStandardInput(), Utf8);
            var output = new StreamWriter(Console.OpenStandardOutput(), Utf8) { AutoFlush = true };
            for (string request; (request = input.ReadLine()) != null;)
            {
                if (request.Trim().Length > 0) output.Write(bridge.Answer(() => bridge.Begin(request)) + "\n");
            }
        }

        /// <summary>Passes a logged error on with the next observation, which fails the test. Any thread may call it.</summary>
        public static void LogError(string message)
        {
            lock (Errors)
            {
                if (Errors.Count < MostErrors) Errors.Add(message ?? "");
            }
        }

#if UNITY_5_3_OR_NEWER
        static void OnUnityLog(string message, string stack, UnityEngine.LogType type)
        {
            if (type != UnityEngine.LogType.Log && type != UnityEngine.LogType.Warning) LogError(message + "\n" + stack);
        }
#endif

        /// <summary>Call it once in every frame, from the game's own thread.</summary>
        public void Update()
        {
            if (waiting)
            {
                framesLeft--;
                Send(Answer(Finish));
            }
            for (string request; !waiting && (request = ReadLine()) != null;)
            {
                // A web page can post to the loopback address too.
                if (request.StartsWith("POST ", StringComparison.Ordinal)) HangUp();
                else if (request.Trim().Length > 0) Send(Answer(() => Begin(request)));
            }
        }

        public void Dispose()
        {
#if UNITY_5_3_OR_NEWER
            UnityEngine.Application.logMessageReceivedThreaded -= OnUnityLog;
#endif
            HangUp();
            listener?.Stop();
            listener = null;
        }

        /// <summary>Null while frames must pass first.</summary>
        string Answer(Func<string> work)
        {
            try
            {
                return work();
            }
            catch (Exception error)
            {
                waiting = false;
                if (error is NoSuchActionException) return Refusal(-32602, error.Message, null);
                return Refusal(-32000, error.GetType().Name + ": " + error.Message, new { stack = error.ToString() });
            }
        }

        string Begin(string text)
        {
            JsonValue request;
            id = null;
            try
            {
                request = JsonValue.Parse(text);
            }
            catch (FormatException error)
            {
                return Refusal(-32700, "the request is not JSON: " + error.Message, null);
            }
            id = request["id"].Value;
            told = null;
            string method = request["method"].Value as string;
            JsonValue given = request["params"];
            if (method == "reset") game.Reset(unchecked((int)(long)given["seed"].AsDouble()), given["setup"]);
            else if (method == "act") told = game.Act(given["action"]["kind"].AsString(), given["action"]);
            else if (method == "load" && game is ISaves loads) loads.Load(given["saved"].AsString());
            else if (method == "observe") return Observed();
            else if (method == "save" && game is ISaves saves) return Result(saves.Save());
            else if (method == "screenshot" && game is IScreenshots camera)
                return Result(new { png = Convert.ToBase64String(camera.Screenshot()) });
            else return Refusal(-32601, "no method named " + method, null);
            waiting = true;
            framesLeft = Frames;
            return Finish();
        }

        string Finish()
        {
            if (framesLeft > 0 || (Settled != null && !Settled())) return null;
            waiting = false;
            return Observed();
        }

        string Observed()
        {
            Observation seen = game.Observe() ?? new Observation();
            List<object> actions = null;
            if (seen.Actions != null)
            {
                actions = new List<object>();
                foreach (object action in seen.Actions) actions.Add(action is string ? new { kind = action } : action);
            }
            string[] errors;
            lock (Errors)
            {
                errors = Errors.ToArray();
                Errors.Clear();
            }
            return Result(new { state = seen.State, text = told, actions, over = seen.Over, errors });
        }

        string Result(object result)
        {
            try
            {
                return JsonValue.Write(new { jsonrpc = "2.0", id, result });
            }
            catch (Exception error)
            {
                string message = "the result is not JSON: " + error.GetBaseException().Message;
                return Refusal(-32000, message, new { adapterFault = true });
            }
        }

        string Refusal(int code, string message, object data)
        {
            return JsonValue.Write(new { jsonrpc = "2.0", id, error = new { code, message, data } });
        }

        /// <summary>Null if there is no whole line yet, which happens only out of lockstep.</summary>
        string ReadLine()
        {
            while (listener != null)
            {
                int newline = Array.IndexOf(received, (byte)'\n', start, end - start);
                line.Write(received, start, (newline < 0 ? end : newline) - start);
                start = newline < 0 ? end : newline + 1;
                if (newline >= 0)
                {
                    string text = Utf8.GetString(line.ToArray());
                    line.SetLength(0);
                    return text;
                }
                if (!Lockstep && !(peer?.Poll(0, SelectMode.SelectRead) ?? listener.Pending())) break;
                Receive();
            }
            return null;
        }

        void Receive()
        {
            if (peer == null)
            {
                peer = listener.AcceptSocket();
                peer.NoDelay = true;
                return;
            }
            start = 0;
            end = peer.Receive(received, 0, received.Length, SocketFlags.None, out _);
            if (end <= 0) HangUp();
        }

        void Send(string answer)
        {
            if (answer == null || peer == null) return;
            byte[] bytes = Utf8.GetBytes(answer + "\n");
            peer.Send(bytes, 0, bytes.Length, SocketFlags.None, out SocketError outcome);
            if (outcome != SocketError.Success) HangUp();
        }

        void HangUp()
        {
            peer?.Close();
            peer = null;
            start = end = 0;
            line.SetLength(0);
        }
    }

    /// <summary>A value from a request. A field that is not there is null, so action["to"]["x"].AsInt(0) never throws.</summary>
    public struct JsonValue
    {
        const int DeepestLevel = 100;

        /// <summary>Null, a bool, a double, a string, a List of objects, or a Dictionary from strings to objects.</summary>
        public readonly object Value;

        JsonValue(object value)
        {
            Value = value;
        }

        public JsonValue this[string key] =>
            new JsonValue(Value is Dictionary<string, object> fields && fields.TryGetValue(key, out object item) ? item : null);

        public JsonValue this[int index] => new JsonValue(index >= 0 && index < Count ? ((List<object>)Value)[index] : null);

        public int Count => (Value as List<object>)?.Count ?? 0;

        public string AsString(string otherwise = null) => Value as string ?? otherwise;

        public double AsDouble(double otherwise = 0) => Value as double? ?? otherwise;

        public int AsInt(int otherwise = 0) => (int)AsDouble(otherwise);

        public bool AsBool(bool otherwise = false) => Value as bool? ?? otherwise;

        internal static JsonValue Parse(string text)
        {
            int at = 0;
            object value = Read(text, ref at, 0);
            if (text.Substring(at).Trim().Length > 0) throw new FormatException("text follows the value");
            return new JsonValue(value);
        }

        static object Read(string text, ref int at, int level)
        {
            if (level > 2 * DeepestLevel) throw new FormatException("it is nested too deeply");
            if (Skip(text, ref at, '"')) return ReadString(text, ref at);
            if (Skip(text, ref at, '['))
            {
                var items = new List<object>();
                while (HasItem(text, ref at, ']', items.Count == 0)) items.Add(Read(text, ref at, level + 1));
                return items;
            }
            if (Skip(text, ref at, '{'))
            {
                var fields = new Dictionary<string, object>();
                while (HasItem(text, ref at, '}', fields.Count == 0))
                {
                    string key = Read(text, ref at, level + 1) as string;
                    if (key == null || !Skip(text, ref at, ':')) throw new FormatException("no key at " + at);
                    fields[key] = Read(text, ref at, level + 1);
                }
                return fields;
            }
            int from = at;
            while (at < text.Length && ",]} \t\r".IndexOf(text[at]) < 0) at++;
            string word = text.Substring(from, at - from);
            if (word == "null") return null;
            if (word == "true" || word == "false") return word == "true";
            if (double.TryParse(word, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)) return number;
            throw new FormatException("no value at " + from);
        }

        static bool HasItem(string text, ref int at, char closer, bool isFirst)
        {
            if (Skip(text, ref at, closer)) return false;
            if (isFirst || Skip(text, ref at, ',')) return true;
            throw new FormatException("no comma at " + at);
        }

        static bool Skip(string text, ref int at, char expected)
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
            if (at == text.Length || text[at] != expected) return false;
            at++;
            return true;
        }

        static string ReadString(string text, ref int at)
        {
            var read = new StringBuilder();
            while (at < text.Length)
            {
                char next = text[at++];
                if (next == '"') return read.ToString();
                if (next == '\\' && at < text.Length)
                {
                    next = text[at++];
                    int known = "bfnrt".IndexOf(next);
                    if (known >= 0) next = "\b\f\n\r\t"[known];
                    else if (next == 'u' && at + 4 <= text.Length)
                    {
                        next = (char)int.Parse(text.Substring(at, 4), NumberStyles.HexNumber, CultureInfo.InvariantCulture);
                        at += 4;
                    }
                }
                read.Append(next);
            }
            throw new FormatException("a string does not end");
        }

        internal static string Write(object value)
        {
            var text = new StringBuilder();
            Write(value, text, 0);
            return text.ToString();
        }

        static void Write(object value, StringBuilder text, int level)
        {
            if (level > DeepestLevel) throw new InvalidOperationException("a " + value?.GetType().Name + " leads back to itself");
            if (value is JsonValue json) value = json.Value;
            if (value == null) text.Append("null");
            else if (value is bool flag) text.Append(flag ? "true" : "false");
            else if (value is string || value is char || value is Enum || value is Guid) Quote(value.ToString(), text);
            else if (value is DateTime date) Quote(date.ToString("o", CultureInfo.InvariantCulture), text);
            // NaN and Infinity go bare, which gametask reads.
            else if (value is float || value is double) text.Append(((IFormattable)value).ToString("R", CultureInfo.InvariantCulture));
            else if (value is decimal || value.GetType().IsPrimitive) text.Append(Convert.ToString(value, CultureInfo.InvariantCulture));
            else
            {
                bool isList = value is IEnumerable && !(value is IDictionary);
                string separator = "";
                text.Append(isList ? '[' : '{');
                foreach (object item in isList ? (IEnumerable)value : FieldsOf(value))
                {
                    text.Append(separator);
                    separator = ",";
                    if (!isList) Quote(Convert.ToString(((DictionaryEntry)item).Key, CultureInfo.InvariantCulture), text).Append(':');
                    Write(isList ? item : ((DictionaryEntry)item).Value, text, level + 1);
                }
                text.Append(isList ? ']' : '}');
            }
        }

        static IEnumerable FieldsOf(object value)
        {
            if (value is IDictionary entries)
            {
                foreach (DictionaryEntry entry in entries) yield return entry;
                yield break;
            }
            const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;
            Type type = value.GetType();
            FieldInfo[] fields = type.GetFields(Public);
            foreach (FieldInfo field in fields) yield return new DictionaryEntry(field.Name, field.GetValue(value));
            // An engine's vector has properties such as `normalized`, which are vectors again.
            if (type.IsValueType && fields.Length > 0) yield break;
            foreach (PropertyInfo property in type.GetProperties(Public))
            {
                if (property.GetGetMethod() != null && property.GetIndexParameters().Length == 0)
                    yield return new DictionaryEntry(property.Name, property.GetValue(value, null));
            }
        }

        static StringBuilder Quote(string value, StringBuilder text)
        {
            text.Append('"');
            foreach (char next in value)
            {
                if (next == '"' || next == '\\') text.Append('\\').Append(next);
                else if (next < ' ' || char.IsSurrogate(next)) text.Append("\\u").Append(((int)next).ToString("x4"));
                else text.Append(next);
            }
            return text.Append('"');
        }
    }
}
