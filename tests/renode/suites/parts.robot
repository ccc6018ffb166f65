*** Settings ***
Documentation       HWCRYPT as a part of a platform that has no processor, driven from the Monitor.
Resource            registers.resource
Test Setup          Create Platform


*** Variables ***
${FIRST}        0x40000000
${SECOND}       0x50000400
# Across the border of the two memories.
${BUFFER}       0x80000ff0
# AES-128 of zero blocks, with the zero key.
${BLOCK}        66e94bd4ef8a2c3b884cfa59ca342b2e


*** Test Cases ***
Should Keep Two Parts Apart
    Start Job    ${SECOND}    ${BUFFER}
    Line Should Be    second    False
    Execute Command    emulation RunFor "0.001"
    Memory Should Be    ${BUFFER}    ${BLOCK}${BLOCK}
    Line Should Be    second    True
    Line Should Be    first    False
    Part Register Should Be    ${FIRST}    JOB_SUBMITTED    0

Should Log And Refuse A Buffer In Registers
    Create Log Tester    0
    Start Job    ${FIRST}    ${FIRST}
    Part Register Should Be    ${FIRST}    JOB_ERROR    1
    Wait For Log Entry    lie in memory

Should Drop Its Jobs At A Reset
    Start Job    ${FIRST}    ${BUFFER}
    Execute Command    machine Reset
    Execute Command    emulation RunFor "0.001"
    Memory Should Be    ${BUFFER}    00000000
    Line Should Be    first    False

Should Finish A Job That A Snapshot Interrupted
    Execute Command    emulation RunFor "0.001"
    Start Job    ${FIRST}    ${BUFFER}
    Execute Command    Save "${OUTPUT_DIR}/part.save"
    Execute Command    Load "${OUTPUT_DIR}/part.save"
    Execute Command    mach set 0
    Memory Should Be    ${BUFFER}    00000000
    Execute Command    emulation RunFor "0.001"
    Line Should Be    first    True
    Memory Should Be    ${BUFFER}    ${BLOCK}${BLOCK}


*** Keywords ***
Create Platform
    Execute Command    mach create
    FOR    ${entry}    IN
    ...    low: Memory.MappedMemory @ sysbus 0x80000000 { size: 0x1000 }
    ...    high: Memory.MappedMemory @ sysbus 0x80001000 { size: 0x1000 }
    ...    first: Fulmine.HWCRYPT @ sysbus ${FIRST}
    ...    second: Fulmine.HWCRYPT @ sysbus ${SECOND}
        Execute Command    machine LoadPlatformDescriptionFromString "${entry}"
    END

Start Job
    [Arguments]    ${part}    ${buffer}
    FOR    ${name}    ${value}    IN
    ...    JOB_IRQ_ENABLE    1
    ...    KEY    0
    ...    SRC    ${buffer}
    ...    DST    ${buffer}
    ...    LENGTH    32
    ...    START    1
        Set Words    ${{ ${part} + $REGISTERS["hwcrypt"][$name].offset }}    ${value}
    END

Part Register Should Be
    [Arguments]    ${part}    ${name}    ${expected}
    Word Should Be    ${{ ${part} + $REGISTERS["hwcrypt"][$name].offset }}    ${expected}
