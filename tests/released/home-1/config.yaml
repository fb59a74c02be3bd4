passes: [picture]
caption_size_px: 448
import_bin: Found
