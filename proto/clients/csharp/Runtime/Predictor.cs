using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Foliot
{
    /// <summary>
    /// Runs the player's own entity ahead of the server, with the simulation in libfoliot.
    /// Its header foliot/predictor.h describes these calls.
    /// </summary>
    public sealed class Predictor
    {
        const string Library = "foliot";
        const CallingConvention C = CallingConvention.Cdecl;

        IntPtr handle;

        /// <summary>Whether the native library can be loaded.</summary>
        public static bool IsAvailable { get; } = Probe();

        /// <summary>The tick that it has got to, with a fraction.</summary>
        public double Tick => handle == IntPtr.Zero ? 0 : fo_predictor_tick(handle);
        /// <summary>How far the last frame moved the entity, in units, before smoothing.</summary>
        public double Correction => handle == IntPtr.Zero ? 0 : fo_predictor_correction(handle);

        /// <summary>A field of the predicted entity, such as "facing" or "velocity"; 0 if there is none.</summary>
        public double Number(string path, int axis = 0) =>
            handle == IntPtr.Zero ? 0 : fo_predictor_number(handle, Utf8(path), (uint)axis);

        /// <summary>One that is a name, such as "animation" or "states.climber"; null if there is none.</summary>
        public string Name(string path)
        {
            IntPtr text = handle == IntPtr.Zero ? handle : fo_predictor_name(handle, Utf8(path));
            if (text == IntPtr.Zero) return null;
            int size = 0;
            while (Marshal.ReadByte(text, size) != 0) size++;
            var bytes = new byte[size];
            Marshal.Copy(text, bytes, 0, size);
            return Encoding.UTF8.GetString(bytes);
        }

        /// <summary>Starts again with a welcome's "predict". With null, it predicts nothing.</summary>
        internal void Restart(byte[] excerpt)
        {
            if (handle != IntPtr.Zero) fo_predictor_destroy(handle);
            bool canStart = excerpt != null && IsAvailable;
            handle = canStart ? fo_predictor_create(excerpt, (UIntPtr)excerpt.Length, IntPtr.Zero) : IntPtr.Zero;
        }

        internal void Confirm(byte[] baseline)
        {
            if (handle == IntPtr.Zero || baseline == null) return;
            fo_predictor_confirm(handle, baseline, (UIntPtr)baseline.Length, IntPtr.Zero);
        }

        /// <summary>Gives the tick to stamp the input with, if there is one. So does Signal.</summary>
        internal long? Set(long seq, string name, object value)
        {
            if (handle == IntPtr.Zero) return null;
            Vec vec = value is Vec given ? given : new Vec(Convert.ToDouble(value), 0);
            return fo_predictor_set(handle, seq, Utf8(name), vec.X, vec.Y, vec.Z);
        }

        internal long? Signal(long seq, string name, string label, double value, Vec vec)
        {
            if (handle == IntPtr.Zero) return null;
            return fo_predictor_signal(handle, seq, Utf8(name), Utf8(label), value, vec.X, vec.Y, vec.Z);
        }

        /// <summary>The picture, with the player's entity and the solids near it where they are predicted to be.</summary>
        internal World Apply(World picture, double seconds, double tick)
        {
            if (handle == IntPtr.Zero || !fo_predictor_advance(handle, seconds, tick)) return picture;
            // Until the frames reach another zone, the client has nothing else of it to draw.
            Entity? own = picture.Find(fo_predictor_entity(handle, 0));
            if (own == null || own.Value.Zone != Name("zone")) return picture;
            var places = new Dictionary<long, Vec>();
            for (uint n = 0; fo_predictor_entity(handle, n) != 0; n++)
            {
                places[fo_predictor_entity(handle, n)] = new Vec(
                    fo_predictor_position(handle, n, 0), fo_predictor_position(handle, n, 1), fo_predictor_position(handle, n, 2));
            }
            return picture.WithPlaces(places);
        }

        static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        static bool Probe()
        {
            try
            {
                fo_predictor_destroy(IntPtr.Zero);
                return true;
            }
            catch (TypeLoadException) // The library is missing, or is too old to have the call.
            {
                return false;
            }
        }

        [DllImport(Library, CallingConvention = C)]
        static extern IntPtr fo_predictor_create(byte[] bytes, UIntPtr size, IntPtr error);
        [DllImport(Library, CallingConvention = C)]
        static extern void fo_predictor_destroy(IntPtr predictor);
        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.I1)]
        static extern bool fo_predictor_confirm(IntPtr predictor, byte[] bytes, UIntPtr size, IntPtr error);
        [DllImport(Library, CallingConvention = C)]
        static extern long fo_predictor_set(IntPtr predictor, long seq, byte[] name, double x, double y, double z);
        [DllImport(Library, CallingConvention = C)]
        static extern long fo_predictor_signal(
            IntPtr predictor, long seq, byte[] name, byte[] label, double value, double x, double y, double z);
        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.I1)]
        static extern bool fo_predictor_advance(IntPtr predictor, double seconds, double tick);
        [DllImport(Library, CallingConvention = C)]
        static extern long fo_predictor_entity(IntPtr predictor, uint n);
        [DllImport(Library, CallingConvention = C)]
        static extern double fo_predictor_position(IntPtr predictor, uint n, uint axis);
        [DllImport(Library, CallingConvention = C)]
        static extern double fo_predictor_number(IntPtr predictor, byte[] path, uint axis);
        [DllImport(Library, CallingConvention = C)]
        static extern IntPtr fo_predictor_name(IntPtr predictor, byte[] path);
        [DllImport(Library, CallingConvention = C)]
        static extern double fo_predictor_tick(IntPtr predictor);
        [DllImport(Library, CallingConvention = C)]
        static extern double fo_predictor_correction(IntPtr predictor);
    }
}
