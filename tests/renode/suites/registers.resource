*** Settings ***
Documentation       Registers and memory by name, through the Monitor.
Library             fulmine.robot.Renode
Variables           fulmine.memory_map


*** Keywords ***
Address Of
    [Arguments]    ${name}
    ${device}    ${register}=    Evaluate    $name.split(".")
    RETURN    ${{ $DEVICES[$device].base + $REGISTERS[$device][$register].offset }}

Set Words
    [Arguments]    ${address}    @{values}
    FOR    ${index}    ${value}    IN ENUMERATE    @{values}
        Execute Command    sysbus WriteDoubleWord ${{ ${address} + 4 * ${index} }} ${value}
    END

Get Word
    [Arguments]    ${address}
    ${text}=    Execute Command    sysbus ReadDoubleWord ${address}
    RETURN    ${{ int($text, 16) }}

Word Should Be
    [Arguments]    ${address}    ${expected}
    ${value}=    Get Word    ${address}
    Should Be Equal As Integers    ${value}    ${expected}

Set Register
    [Arguments]    ${name}    @{values}
    ${address}=    Address Of    ${name}
    Set Words    ${address}    @{values}

Get Register
    [Arguments]    ${name}
    ${address}=    Address Of    ${name}
    ${value}=    Get Word    ${address}
    RETURN    ${value}

Register Should Be
    [Arguments]    ${name}    ${expected}
    ${address}=    Address Of    ${name}
    Word Should Be    ${address}    ${expected}

Set Memory
    [Arguments]    ${address}    ${hex}
    ${padded}=    Evaluate    bytes.fromhex($hex) + bytes(-len($hex) // 2 % 4)
    Set Words    ${address}    @{{ list(memoryview($padded).cast("I")) }}

Memory Should Be
    [Arguments]    ${address}    ${hex}
    ${text}=    Execute Command    sysbus ReadBytes ${address} ${{ len($hex) // 2 }}
    Should Be Equal    ${{ "".join(re.findall("0x(..)", $text)).lower() }}    ${hex}

Line Should Be
    [Arguments]    ${peripheral}    ${expected}
    ${text}=    Execute Command    ${peripheral} IRQ IsSet
    Should Be Equal    ${text.strip()}    ${expected}
