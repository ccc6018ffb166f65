*** Settings ***
Library     fulmine.robot.Fulmine


*** Test Cases ***
Interrupts And Other Threads Are Not Charged To A Region
    Start Node    ${ELF}
    Wait For Exit
    ${report}=    Get Report
    ${regions}=    Set Variable    ${report}[regions]
    FOR    ${name}    IN    preempted    sleeping
        Should Be True    abs(${regions}[${name}][cycles] / ${regions}[alone][cycles] - 1) < 0.001
    END
    Should Be Equal As Integers    ${regions}[intruder][calls]    1
