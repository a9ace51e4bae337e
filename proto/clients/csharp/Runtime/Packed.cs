using System;

namespace Foliot
{
    /// <summary>One table at one tick. It never changes, and shares unchanged columns with the one before.</summary>
    sealed class Table
    {
        public readonly Shape Shape;
        public readonly int RowCount;
        public readonly long[][] Columns;

        public Table(Shape shape, int rowCount)
        {
            Shape = shape;
            RowCount = rowCount;
            Columns = new long[shape.ColumnCount][];
        }
    }

    /// <summary>Reads the bits of one packed frame, step by step as in docs/packed.md.</summary>
    sealed class PackedReader
    {
        const long MaxCell = 1L << 53, MaxSpeed = 1L << 31;
        const int MaxElapsed = 1024, MaxCells = 1 << 25, NewRow = -1;

        readonly byte[] bytes;
        readonly long tickRate, elapsed;
        long at, cellsLeft = MaxCells;

        public PackedReader(byte[] bytes, long tickRate)
        {
            this.bytes = bytes ?? throw FoliotException.Damaged();
            this.tickRate = tickRate;
            elapsed = ReadCount(MaxElapsed + 1);
        }

        /// <summary>Reads the next table. In a full frame, <c>old</c> is null.</summary>
        public Table ReadTable(Shape shape, Table old)
        {
            int[] oldRows = ReadRows(old?.RowCount ?? 0, shape.ColumnCount, out bool hasSameRows);
            var table = new Table(shape, oldRows.Length);
            if (table.RowCount == 0) return table;
            for (int i = 0; i < shape.ColumnCount; i++)
            {
                table.Columns[i] = hasSameRows ? old.Columns[i] : Reorder(old?.Columns[i], oldRows);
            }
            foreach (Field field in shape.Fields)
            {
                for (int axis = 0; axis < field.Width; axis++) ReadColumn(table, field, axis, oldRows);
            }
            foreach (Field field in shape.Fields)
            {
                for (int axis = 0; old == null && field.Moves && axis < field.Width; axis++)
                {
                    table.Columns[field.Column + field.Width + axis] =
                        ReadCorrections(table.RowCount) ?? new long[table.RowCount];
                }
            }
            return table;
        }

        int ReadBit()
        {
            if (at == 8L * bytes.Length) throw FoliotException.Damaged();
            int bit = bytes[at >> 3] >> (7 - (int)(at & 7)) & 1;
            at++;
            return bit;
        }

        /// <summary>A count that is not below the limit is damage.</summary>
        long ReadCount(long limit)
        {
            int zeros = 0;
            while (ReadBit() == 0)
            {
                if (++zeros > 53) throw FoliotException.Damaged();
            }
            long value = 1;
            for (; zeros > 0; zeros--) value = value * 2 + ReadBit();
            return value <= limit ? value - 1 : throw FoliotException.Damaged();
        }

        int ReadPlace(int previous, int rows) => previous + 1 + (int)ReadCount(rows - previous - 1);

        /// <summary>One correction for each row, or null if all are 0.</summary>
        long[] ReadCorrections(int rows)
        {
            long count = ReadCount(rows + 1);
            if (count == 0) return null;
            int shift = (int)ReadCount(54);
            var corrections = new long[rows];
            for (int row = -1; count > 0; count--)
            {
                row = ReadPlace(row, rows);
                long size = (ReadCount(MaxCell >> shift) + 1) << shift;
                corrections[row] = ReadBit() == 1 ? -size : size;
            }
            return corrections;
        }

        /// <summary>For each row of the new table, its row in the old one.</summary>
        int[] ReadRows(int oldCount, int columnCount, out bool hasSameRows)
        {
            int removed = (int)ReadCount(oldCount + 1);
            bool[] isGone = removed > 0 ? new bool[oldCount] : null;
            for (int i = 0, row = -1; i < removed; i++) isGone[row = ReadPlace(row, oldCount)] = true;

            int added = (int)ReadCount(Math.Min(8L * bytes.Length, MaxCells));
            int rows = oldCount - removed + added;
            if ((cellsLeft -= (long)rows * columnCount) < 0) throw FoliotException.Damaged();
            var oldRows = new int[rows];
            for (int i = 0, row = -1; i < added; i++) oldRows[row = ReadPlace(row, rows)] = NewRow;
            for (int row = 0, old = 0; row < rows; row++)
            {
                if (oldRows[row] == NewRow) continue;
                while (isGone != null && isGone[old]) old++;
                oldRows[row] = old++;
            }
            hasSameRows = removed == 0 && added == 0;
            return oldRows;
        }

        static long[] Reorder(long[] column, int[] oldRows)
        {
            var cells = new long[oldRows.Length];
            for (int row = 0; row < cells.Length; row++)
            {
                cells[row] = oldRows[row] == NewRow ? 0 : column[oldRows[row]];
            }
            return cells;
        }

        void ReadColumn(Table table, Field field, int axis, int[] oldRows)
        {
            long[] corrections = ReadCorrections(table.RowCount);
            if (corrections == null && !field.Moves) return;
            int column = field.Column + axis;
            long[] cells = table.Columns[column] = (long[])table.Columns[column].Clone();
            long[] memory = null;
            if (field.Moves)
            {
                column += field.Width;
                memory = table.Columns[column] = (long[])table.Columns[column].Clone();
            }
            for (int row = 0; row < cells.Length; row++)
            {
                long change = corrections?[row] ?? 0;
                if (field.Type == CellType.Velocity) change = memory[row] += change;
                if (field.Type == CellType.Position) change = Move(ref memory[row], DistanceMoved(table, axis, row), change);
                if (memory != null && oldRows[row] == NewRow) memory[row] = 0;
                cells[row] += change;
            }
        }

        long DistanceMoved(Table table, int axis, int row)
        {
            Field velocity = table.Shape.Velocity;
            long speed = ClampSpeed(table.Columns[velocity.Column + axis][row]);
            long gain = ClampSpeed(table.Columns[velocity.Column + velocity.Width + axis][row]);
            return speed * elapsed - FloorDivide(gain * (elapsed - 1), 2);
        }

        long Move(ref long memory, long distance, long correction)
        {
            long half = tickRate / 2, sum = memory + distance, whole = FloorDivide(sum + half, tickRate);
            memory = correction > 0 ? -half : correction < 0 ? tickRate - 1 - half : sum - whole * tickRate;
            return whole + correction;
        }

        static long ClampSpeed(long speed) => Math.Min(Math.Max(speed, -MaxSpeed), MaxSpeed);

        static long FloorDivide(long a, long b) => a / b - (a % b < 0 ? 1 : 0);
    }
}
