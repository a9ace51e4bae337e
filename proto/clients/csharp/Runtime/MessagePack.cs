using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Foliot
{
    /// <summary>Reads as much of msgpack as the server writes, which is all but extensions.</summary>
    sealed class MessageReader
    {
        const int MaxDepth = 256;

        readonly byte[] bytes;
        int at;

        MessageReader(byte[] bytes)
        {
            this.bytes = bytes;
        }

        public static Value Read(byte[] bytes) => new Value(new MessageReader(bytes).ReadValue(0));

        /// <summary>Skips some bytes, and says where they began.</summary>
        int Take(ulong size)
        {
            if (size > (ulong)(bytes.Length - at)) throw FoliotException.Damaged();
            at += (int)size;
            return at - (int)size;
        }

        ulong ReadUnsigned(int size)
        {
            ulong value = 0;
            for (int i = Take((ulong)size); i < at; i++) value = value << 8 | bytes[i];
            return value;
        }

        long ReadSigned(int size) => (long)(ReadUnsigned(size) << (64 - 8 * size)) >> (64 - 8 * size);

        string ReadText(ulong size) => Encoding.UTF8.GetString(bytes, Take(size), (int)size);

        byte[] ReadBytes(ulong size)
        {
            int start = Take(size);
            var copy = new byte[size];
            Array.Copy(bytes, start, copy, 0, copy.Length);
            return copy;
        }

        // A count from the wire reserves no memory, since it may be false.
        List<object> ReadList(ulong count, int depth)
        {
            var list = new List<object>();
            for (; count > 0; count--) list.Add(ReadValue(depth + 1));
            return list;
        }

        Dictionary<string, object> ReadMap(ulong count, int depth)
        {
            var map = new Dictionary<string, object>();
            for (; count > 0; count--)
            {
                string key = ReadValue(depth + 1) as string ?? "";
                map[key] = ReadValue(depth + 1);
            }
            return map;
        }

        object ReadValue(int depth)
        {
            if (depth > MaxDepth) throw FoliotException.Damaged();
            int tag = bytes[Take(1)];
            if (tag < 0x80 || tag >= 0xe0) return (double)(sbyte)tag;
            if (tag < 0x90) return ReadMap((ulong)tag & 15, depth);
            if (tag < 0xa0) return ReadList((ulong)tag & 15, depth);
            if (tag < 0xc0) return ReadText((ulong)tag & 31);
            if (tag == 0xc0) return null;
            if (tag == 0xc2 || tag == 0xc3) return tag == 0xc3;
            if (tag >= 0xc4 && tag <= 0xc6) return ReadBytes(ReadUnsigned(1 << (tag - 0xc4)));
            if (tag == 0xca) return (double)BitConverter.Int32BitsToSingle((int)ReadSigned(4));
            if (tag == 0xcb) return BitConverter.Int64BitsToDouble(ReadSigned(8));
            if (tag >= 0xcc && tag <= 0xcf) return (double)ReadUnsigned(1 << (tag & 3));
            if (tag >= 0xd0 && tag <= 0xd3) return (double)ReadSigned(1 << (tag & 3));
            if (tag >= 0xd9 && tag <= 0xdb) return ReadText(ReadUnsigned(1 << (tag - 0xd9)));
            if (tag == 0xdc || tag == 0xdd) return ReadList(ReadUnsigned(2 << (tag & 1)), depth);
            if (tag == 0xde || tag == 0xdf) return ReadMap(ReadUnsigned(2 << (tag & 1)), depth);
            throw FoliotException.Damaged();
        }
    }

    /// <summary>Writes a client's messages. They are few and small, so it never seeks the shortest form.</summary>
    sealed class MessageWriter
    {
        readonly MemoryStream stream = new MemoryStream();
        int dimensions;

        public static byte[] Write(IDictionary message, int dimensions)
        {
            var writer = new MessageWriter { dimensions = dimensions };
            writer.WriteValue(message);
            return writer.stream.ToArray();
        }

        void WriteTagged(int tag, long value, int size)
        {
            stream.WriteByte((byte)tag);
            while (size-- > 0) stream.WriteByte((byte)(value >> (8 * size)));
        }

        void WriteValue(object value)
        {
            if (value == null)
            {
                stream.WriteByte(0xc0);
            }
            else if (value is bool truth)
            {
                WriteTagged(truth ? 0xc3 : 0xc2, 0, 0);
            }
            else if (value is string text)
            {
                byte[] bytes = Encoding.UTF8.GetBytes(text);
                WriteTagged(0xdb, bytes.Length, 4);
                stream.Write(bytes, 0, bytes.Length);
            }
            else if (value is Vec vec)
            {
                WriteValue(dimensions == 3 ? new[] { vec.X, vec.Y, vec.Z } : new[] { vec.X, vec.Y });
            }
            else if (value is IDictionary map)
            {
                WriteTagged(0xdf, map.Count, 4);
                foreach (DictionaryEntry pair in map)
                {
                    WriteValue(pair.Key);
                    WriteValue(pair.Value);
                }
            }
            else if (value is ICollection list)
            {
                WriteTagged(0xdd, list.Count, 4);
                foreach (object item in list) WriteValue(item);
            }
            else
            {
                WriteTagged(0xcb, BitConverter.DoubleToInt64Bits(Convert.ToDouble(value)), 8);
            }
        }
    }
}
