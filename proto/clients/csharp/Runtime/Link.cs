using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Foliot
{
    /// <summary>
    /// One connection that carries messages. It reads and writes on the thread pool, and meets the
    /// game's thread only at two queues, so no call here waits for the network.
    /// </summary>
    abstract class Link
    {
        protected const int MaxMessage = 1 << 28, ChunkSize = 16384;
        const int MessagesKept = 256; // Beyond these it stops reading, and the server skips frames.

        readonly ConcurrentQueue<byte[]> inbox = new ConcurrentQueue<byte[]>();
        readonly ConcurrentQueue<byte[]> outbox = new ConcurrentQueue<byte[]>();
        readonly SemaphoreSlim inboxRoom = new SemaphoreSlim(MessagesKept), outboxCount = new SemaphoreSlim(0);
        readonly CancellationTokenSource stop = new CancellationTokenSource();
        volatile string problem;
        volatile bool hasHeard;
        Task writing;

        /// <summary>Why it is down, once every message has been taken. Otherwise null.</summary>
        public string Problem
        {
            get
            {
                string found = problem; // It is set last, so it must be read first.
                return inbox.IsEmpty ? found : null;
            }
        }

        public static Link Open(Uri url)
        {
            Link link = url.Scheme == "tcp" ? (Link)new TcpLink() : new WebSocketLink();
            link.stop.Token.Register(link.Abort);
            Task connecting = Task.Run(() => link.Connect(url));
            link.writing = link.WriteAll(connecting);
            Task.Run(() => link.ReadAll(connecting));
            return link;
        }

        /// <summary>Messages may be sent before it has connected.</summary>
        public void Send(byte[] message)
        {
            outbox.Enqueue(message);
            outboxCount.Release();
        }

        /// <summary>The next whole message, or null.</summary>
        public byte[] Receive()
        {
            if (inbox.TryDequeue(out byte[] message)) inboxRoom.Release();
            return message;
        }

        /// <summary>Whether any bytes, even part of a message, have come since this was last asked.</summary>
        public bool TakeHasHeard()
        {
            bool heard = hasHeard;
            hasHeard = false;
            return heard;
        }

        /// <summary>Closes, after waiting at most this long for what is still to be sent.</summary>
        public void Close(int milliseconds = 0)
        {
            Send(null);
            writing.Wait(milliseconds);
            stop.Cancel();
        }

        protected abstract Task Connect(Uri url);
        protected abstract Task<byte[]> Read();
        protected abstract Task Write(byte[] message);
        /// <summary>Ends the connection, and with it any call of the other three.</summary>
        protected abstract void Abort();

        protected void NoteBytes() => hasHeard = true;

        async Task ReadAll(Task connecting)
        {
            try
            {
                await connecting.ConfigureAwait(false);
                while (true)
                {
                    await inboxRoom.WaitAsync(stop.Token).ConfigureAwait(false);
                    inbox.Enqueue(await Read().ConfigureAwait(false));
                }
            }
            catch (Exception error)
            {
                problem = error.GetBaseException().Message;
            }
        }

        async Task WriteAll(Task connecting)
        {
            try
            {
                await connecting.ConfigureAwait(false);
                while (true)
                {
                    await outboxCount.WaitAsync().ConfigureAwait(false);
                    if (!outbox.TryDequeue(out byte[] message) || message == null) return;
                    await Write(message).ConfigureAwait(false);
                }
            }
            catch (Exception)
            {
                // Reading reports the failure, after any message in which the server said why.
            }
        }
    }

    sealed class TcpLink : Link
    {
        readonly Socket socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        readonly byte[] chunk = new byte[ChunkSize];
        NetworkStream stream;

        protected override async Task Connect(Uri url)
        {
            await socket.ConnectAsync(url.DnsSafeHost, url.Port).ConfigureAwait(false);
            stream = new NetworkStream(socket);
        }

        protected override async Task<byte[]> Read()
        {
            long size = 0;
            foreach (byte part in await ReadExactly(4).ConfigureAwait(false)) size = size << 8 | part;
            // An empty message is refused by the decoder, as any damage is.
            return await ReadExactly(size > MaxMessage ? 0 : (int)size).ConfigureAwait(false);
        }

        protected override Task Write(byte[] message)
        {
            var bytes = new byte[4 + message.Length];
            for (int i = 0; i < 4; i++) bytes[i] = (byte)(message.Length >> (24 - 8 * i));
            message.CopyTo(bytes, 4);
            return stream.WriteAsync(bytes, 0, bytes.Length);
        }

        protected override void Abort() => socket.Dispose();

        // Memory grows with the bytes that come, and not with the length that was announced.
        async Task<byte[]> ReadExactly(int size)
        {
            var bytes = new MemoryStream();
            while (bytes.Length < size)
            {
                int wanted = Math.Min(size - (int)bytes.Length, ChunkSize);
                int count = await stream.ReadAsync(chunk, 0, wanted).ConfigureAwait(false);
                if (count == 0) throw new IOException("the server closed the connection");
                NoteBytes();
                bytes.Write(chunk, 0, count);
            }
            return bytes.ToArray();
        }
    }

    sealed class WebSocketLink : Link
    {
        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly ArraySegment<byte> chunk = new ArraySegment<byte>(new byte[ChunkSize]);

        protected override Task Connect(Uri url) => socket.ConnectAsync(url, CancellationToken.None);

        protected override async Task<byte[]> Read()
        {
            var bytes = new MemoryStream();
            while (true)
            {
                WebSocketReceiveResult part = await socket.ReceiveAsync(chunk, CancellationToken.None).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close) throw new IOException("the server closed the connection");
                if (bytes.Length > MaxMessage) throw new IOException("a message is too large");
                NoteBytes();
                bytes.Write(chunk.Array, 0, part.Count);
                if (part.EndOfMessage) return bytes.ToArray();
            }
        }

        protected override Task Write(byte[] message) =>
            socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Binary, true, CancellationToken.None);

        protected override void Abort() => socket.Dispose();
    }
}
