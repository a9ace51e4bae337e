using System;
using System.Collections.Generic;

namespace Foliot
{
    /// <summary>
    /// What a client sends to keep one connection healthy: receipts for frames, so that the server does
    /// not pile them up in a proxy, and pings, which time the link and show when it has died.
    /// </summary>
    sealed class Pulse
    {
        const double BeatSeconds = 1, ReceiptSeconds = 0.05;

        readonly Link link;
        readonly Clock clock;
        readonly Action<Dictionary<string, object>> send;
        bool isWelcome, wantsReceipts;
        long framesRead, framesReported;
        double nextReceipt, nextBeat;
        double pingedAt; // 0 while no ping is out.

        public Pulse(Link link, Clock clock, Action<Dictionary<string, object>> send)
        {
            this.link = link;
            this.clock = clock;
            this.send = send;
        }

        /// <summary>Beats are counted, not timed, so that a game which was busy does not blame the link.</summary>
        public int SilentBeats { get; private set; }

        public void Hear(Value message)
        {
            string type = message["type"].Text;
            if (type == "frame") framesRead++;
            if (type == "welcome")
            {
                isWelcome = true;
                wantsReceipts = message["receipts"].Bool; // A version 1 server refuses them.
                nextBeat = 0;
            }
            if (type == "pong" && message["id"].Text == "link" && pingedAt > 0)
            {
                clock.NoteRoundTrip(Clock.Now - pingedAt);
                pingedAt = 0;
            }
        }

        public void SendWhatIsDue()
        {
            double now = Clock.Now;
            if (wantsReceipts && framesReported < framesRead && now >= nextReceipt)
            {
                nextReceipt = now + ReceiptSeconds;
                framesReported = framesRead;
                send(new Dictionary<string, object> { ["type"] = "receipt", ["frames"] = framesRead });
            }
            if (now < nextBeat) return;
            nextBeat = now + BeatSeconds;
            SilentBeats = link.TakeHasHeard() ? 1 : SilentBeats + 1;
            if (!isWelcome || pingedAt > 0) return;
            pingedAt = now;
            send(new Dictionary<string, object> { ["type"] = "ping", ["id"] = "link", ["link"] = true });
        }
    }
}
