*** Settings ***
Documentation       The Fulmine board, for suites that use Renode's own keywords.


*** Keywords ***
Create Board
    [Documentation]    Makes the machine, paused. Without an image, only the Monitor drives it.
    [Arguments]    ${elf}=${EMPTY}    ${board}=${EMPTY}
    Execute Command    include "${CURDIR}/peripherals.resc"
    Execute Command    mach create "fulmine"
    Execute Command    machine LoadPlatformDescription "${CURDIR}/fulmine.repl"
    Execute Command    pacer Attach
    Execute Command    pacer FullSpeed true
    IF    $elf
        Execute Command    chip Boot "${elf.removeprefix('@')}" "${board}"
    ELSE
        Execute Command    chip PowerOn "${board}"
        Execute Command    cpu0 IsHalted true
    END

Get Ledger
    [Documentation]    Returns the cycles and the energy so far, as a dictionary.
    ${text}=    Execute Command    chip Ledger
    RETURN    ${{ json.loads($text) }}
