*** Settings ***
Library         OperatingSystem
Library         fulmine.robot.Fulmine

Suite Setup     Start Stack


*** Test Cases ***
Two Seconds Of Input Arrive As Three Windows
    ${rows}=    Evaluate    "".join(f"{n / 256},{n % 50},{n % 31}\\n" for n in range(512))
    Create File    ${OUTPUT DIR}/input.csv    time,a,b\n${rows}
    Start Node    ${ELF}    input=${OUTPUT DIR}/input.csv
    Wait For Line    end of input after 3 windows
    FOR    ${window}    IN RANGE    3
        Wait For Payload    EEG
    END
    Wait For Exit
