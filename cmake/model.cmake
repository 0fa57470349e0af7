# Makes farebox.model. Included, this file adds a target that runs it again as a script in every build,
# so that a failed download is only a warning, and the next build tries again.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    set(FAREBOX_BASE_MODEL "" CACHE PATH "A folder with the base model's files, to use instead of downloading")
    set(FAREBOX_DOWNLOADS ${PROJECT_SOURCE_DIR}/build/downloads CACHE PATH "Where downloads are kept")
    add_custom_target(farebox_model ALL
        COMMAND ${CMAKE_COMMAND}
            -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
            -DBASE_FOLDER=${FAREBOX_BASE_MODEL}
            -DDOWNLOADS=${FAREBOX_DOWNLOADS}
            -DPACKER=$<TARGET_FILE:farebox-pack>
            -DMODEL=${PROJECT_BINARY_DIR}/farebox.model
            -P ${CMAKE_CURRENT_LIST_FILE}
        BYPRODUCTS ${PROJECT_BINARY_DIR}/farebox.model
        COMMENT "Checking farebox.model"
        VERBATIM)
    add_dependencies(farebox_model farebox-pack)
    return()
endif()

cmake_minimum_required(VERSION 3.20)

set(base_files config.json vocab.txt model.safetensors)
set(adapter ${SOURCE_DIR}/model/weights/judge.safetensors)
file(READ ${SOURCE_DIR}/model/base.json base)
string(JSON base_name GET "${base}" name)

# Sets `result` to whether `path` has the checksum that base.json gives for the file `name`.
function(is_genuine result path name)
    string(JSON expected GET "${base}" sha256 ${name})
    set(${result} FALSE PARENT_SCOPE)
    if(EXISTS ${path})
        file(SHA256 ${path} actual)
        if(actual STREQUAL expected)
            set(${result} TRUE PARENT_SCOPE)
        endif()
    endif()
endfunction()

# Downloads the file `name` into `folder`, or sets `problem`.
function(download folder name)
    set(endpoint https://huggingface.co)
    if(NOT "$ENV{HF_ENDPOINT}" STREQUAL "")
        string(REGEX REPLACE "/+$" "" endpoint "$ENV{HF_ENDPOINT}")
    endif()
    set(url ${endpoint}/${base_name}/resolve/main/${name})
    set(partial ${folder}/${name}.partial)
    message(STATUS "Downloading ${url}")
    file(DOWNLOAD ${url} ${partial} STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 30)
    list(POP_FRONT status code)
    is_genuine(genuine ${partial} ${name})
    if(genuine)
        file(RENAME ${partial} ${folder}/${name})
        return()
    endif()
    file(REMOVE ${partial})
    if(code EQUAL 0)
        set(status "its checksum is not the one in model/base.json")
    endif()
    set(problem "Cannot download ${url}: ${status}" PARENT_SCOPE)
endfunction()

# The base is pinned by its checksums, so these are all that the model depends on.
file(SHA256 ${PACKER} packer_hash)
if(EXISTS ${adapter})
    file(SHA256 ${adapter} adapter_hash)
else()
    unset(adapter)
endif()
string(SHA256 inputs "${base} ${packer_hash} ${adapter_hash}")
if(EXISTS ${MODEL} AND EXISTS ${MODEL}.inputs)
    file(READ ${MODEL}.inputs packed_inputs)
    if(inputs STREQUAL packed_inputs AND ${MODEL}.inputs IS_NEWER_THAN ${MODEL})
        return()
    endif()
endif()
file(REMOVE ${MODEL} ${MODEL}.inputs)

if(NOT BASE_FOLDER)
    set(BASE_FOLDER "$ENV{FAREBOX_BASE_MODEL}")
endif()
if(BASE_FOLDER)
    get_filename_component(folder ${BASE_FOLDER} ABSOLUTE BASE_DIR ${SOURCE_DIR})
else()
    set(folder ${DOWNLOADS}/${base_name})
    file(LOCK ${folder} DIRECTORY) # other build folders share it
endif()

foreach(name ${base_files})
    is_genuine(genuine ${folder}/${name} ${name})
    if(genuine)
        continue()
    elseif(BASE_FOLDER)
        message(FATAL_ERROR "${folder}/${name} is missing, or is not the one from ${base_name}. "
            "Replace it, or unset FAREBOX_BASE_MODEL.")
    endif()
    download(${folder} ${name})
    if(problem)
        list(JOIN base_files ", " names)
        message(WARNING "${problem}\nFarebox is built without its model. Build again when online, or set "
            "FAREBOX_BASE_MODEL to a folder with these files of ${base_name}: ${names}.")
        return()
    endif()
endforeach()

execute_process(COMMAND ${PACKER} ${folder} ${adapter} ${MODEL} COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${MODEL}.inputs ${inputs})
