// SPDX-License-Identifier: Apache-2.0
namespace Antmicro.Renode.Peripherals.Fulmine;

// Whether a custom instruction is legal depends on the core's state, so each is sent there.
public partial class Hart
{
    /// <summary>What executes the instructions with RISC-V's four custom opcodes.</summary>
    public Chip? Coprocessor
    {
        get => coprocessor;
        set
        {
            if (coprocessor is null)
            {
                foreach (var opcode in CustomOpcodes)
                {
                    InstallCustomInstruction(opcode.PadLeft(32, '-'), ExecuteCustom);
                }
            }
            coprocessor = value;
        }
    }

    private void ExecuteCustom(ulong opcode)
    {
        var instruction = (uint)opcode;
        var (rd, rs1, rs2) = (RegisterAt(instruction, 7), RegisterAt(instruction, 15), RegisterAt(instruction, 20));
        var result = coprocessor?.Execute(instruction, GetRegister(rs1), GetRegister(rs2));
        if (result is null)
        {
            // Writing the PC keeps it at this instruction, which is where mepc must point.
            PC = PC.RawValue;
            RaiseException(IllegalInstruction);
        }
        else if ((instruction & HasRd) != 0 && rd != 0)
        {
            SetRegister(rd, result.Value);
        }
    }

    private static int RegisterAt(uint instruction, int shift) => (int)(instruction >> shift) & 31;

    private Chip? coprocessor;

    private static readonly string[] CustomOpcodes = ["0001011", "0101011", "1011011", "1111011"];

    private const uint IllegalInstruction = 2;

    /// <summary>RoCC's xd.</summary>
    private const uint HasRd = 1 << 14;
}
